// A lab as an exercise in writing. Its blank page is made from its starter and its signature, so
// every lab has one, with no file for its author to keep.
#pragma once

#include <string>
#include <string_view>

#include "lab/lab.hpp"

namespace clinic::study {

// The starter's contract and headers, and the lab's function with an empty body.
std::string blank_page(const lab::Lab& lab, std::string_view starter);

// Whether `source` has no code but headers and the lab's function with an empty body.
bool is_blank(const lab::Lab& lab, std::string_view source);

}  // namespace clinic::study
