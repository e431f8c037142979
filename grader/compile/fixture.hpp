// What this module's tests share.
#pragma once

#include <string>

#include "compile/compiler.hpp"
#include "report/wording/wording.hpp"

namespace clinic::compile::fixture {

inline const Signature kFill{"fill", "const int* in, int* out"};

// A file of `before` and then the right kernel, whose body is on the line after next.
inline std::string kernel(const std::string& body, const std::string& before = "") {
  return before + "\n__global__ void fill(const int* in, int* out) {\n" + body + "\n}\n";
}

inline const std::string kMain = "int main() { fill<<<1, 1>>>(nullptr, nullptr); }\n";

inline Build build(const std::string& bytes, Form form = Form::debug_ptx, int arch = 80) {
  static Compiler compiler;
  return compiler.build({"mine.cu", bytes}, kFill, form, arch);
}

// All that a student would be told: "built", or "3: title: explanation" for each error.
inline std::string told(const Build& build) {
  if (build.status == Build::Status::built) return "built";
  if (build.status == Build::Status::unfinished) return "unfinished: " + build.problem;
  std::string text;
  for (const check::Finding& error : build.errors) {
    if (!text.empty()) text += "\n";
    text += (error.line() ? std::to_string(*error.line()) + ": " : "") + report::message_of(error);
  }
  return text;
}

}  // namespace clinic::compile::fixture

#define CHECK_TOLD(build, start)                                                    \
  do {                                                                              \
    const std::string said = clinic::compile::fixture::told(build);                 \
    CHECK_MESSAGE(said.starts_with(start), said, "\ndoes not start with\n", start); \
  } while (false)
