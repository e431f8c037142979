// A wrong output in words: got beside expected, and the pattern of the wrong elements.
#pragma once

#include <string>
#include <string_view>

#include "grade/result.hpp"
#include "grade/trial.hpp"

namespace clinic::grade {

// "<<<3, 256>>> n = 768, m = 4"
std::string describe_launch(const engine::Launch& launch);

// Fills the summary, the patterns and the elements, for a trial with a mismatch. `where` is such as
// " on the GPU", and `judge` is such as "the reference".
void describe_mismatch(const engine::Launch& launch, const Trial& trial, std::string_view where,
                       std::string_view judge, Evidence& evidence);

}  // namespace clinic::grade
