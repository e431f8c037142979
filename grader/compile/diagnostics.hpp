// The logs of NVRTC, nvcc, the host's preprocessor and ptxas, as values.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clinic::compile {

struct Place {
  std::string file;
  int line = 0;
};

struct Diagnostic {
  bool is_error = true;
  bool from_assembler = false;  // then `place.line` is a line of the PTX
  int number = 0;               // of a warning: 177
  Place place;                  // with no file at the end of the source
  std::string message;
  std::vector<std::string> details;  // "argument types are: (char *, int)"
  std::vector<Place> context;        // the instantiations or includes that led here, inmost first
};

// What a kernel takes of a multiprocessor, as `ptxas -v` says.
struct Resources {
  std::uint64_t registers = 0;      // of each thread
  std::uint64_t local_bytes = 0;    // of each thread, with what it spills
  std::uint64_t static_shared = 0;  // bytes of each block
  std::uint64_t spill_stores = 0;   // bytes, summed over the instructions that do so
  std::uint64_t spill_loads = 0;
};

// "f(int)" for "_Z1fi". A symbol that is not mangled stays as it is.
std::string demangled(std::string_view symbol);

// The log without the source lines that it quotes, cut to a size that is quick to read.
std::string condensed(std::string_view log);

// The errors and warnings of a condensed log.
std::vector<Diagnostic> parse_log(std::string_view log);

// All zero if the log does not speak of that kernel.
Resources resources_in(std::string_view log, std::string_view ptx_name);

}  // namespace clinic::compile
