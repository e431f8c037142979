// How fast each kernel computes, beside the most that an H100 allows for the bytes that it moves.
#pragma once

#include "report/profile/result.hpp"
#include "report/trace/drawing.hpp"

namespace clinic::report {

// Of the dearest kernels that have floating-point arithmetic; empty if none has. It needs
// profile.css beside figure.css.
trace::Drawing roofline_of(const ProfileResult& result);

}  // namespace clinic::report
