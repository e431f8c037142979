// What a contract allows of one argument, or of the block's size. The audit holds the cases to it.
#pragma once

#include <limits>
#include <optional>
#include <string>

namespace clinic::lab {

struct Range {
  std::string
      name;  // a parameter; "blockDim.x" or "blockDim.y"; or "blockDim", for all its threads
  double low = 0;
  std::optional<double> high;  // none for a size, which has no end worth visiting
  bool powers_of_two = false;
};

template <class T>
Range any(const char* name) {
  return {name, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
}

}  // namespace clinic::lab
