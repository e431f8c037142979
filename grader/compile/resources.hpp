// What a kernel takes of a multiprocessor, as `ptxas -v` says.
#pragma once

#include <cstdint>
#include <string_view>

namespace clinic::compile {

struct Resources {
  std::uint64_t registers = 0;      // of each thread
  std::uint64_t local_bytes = 0;    // of each thread, with what it spills
  std::uint64_t static_shared = 0;  // bytes of each block
};

// All zero if the log does not speak of that kernel and architecture.
Resources resources_in(std::string_view log, std::string_view ptx_name, int arch);

}  // namespace clinic::compile
