#pragma once

#include <string>

namespace clinic::lab {

// A step on the way to a lab's reference solution. It is reached by the estimate alone.
struct Rung {
  double times = 1;  // the reference's estimate
  std::string name;  // of what usually gets there: "a tile in shared memory"
};

}  // namespace clinic::lab
