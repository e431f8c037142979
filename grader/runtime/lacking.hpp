// What the simulator lacks, in the user's terms.
#pragma once

#include <string>
#include <string_view>

namespace clinic::runtime {

// The feature that a call, or a compiler's error, belongs to: "CUDA graphs". Empty if none is
// known.
std::string feature_of_call(std::string_view call);
std::string feature_of_error(std::string_view error);

}  // namespace clinic::runtime
