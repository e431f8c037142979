#include "runtime/standin_source.hpp"

#include <string>
#include <string_view>

#include "support/files.hpp"

namespace clinic::embedded {
extern const std::string_view target_hpp, wire_hpp, link_hpp, link_cpp, copy_api_cpp,
    device_api_cpp, error_api_cpp, kernel_api_cpp, memory_api_cpp, stream_api_cpp;
}

namespace clinic::runtime {

std::filesystem::path write_standin(const std::filesystem::path& folder) {
  using namespace embedded;
  support::write_file(folder / "sim/target.hpp", target_hpp);
  support::write_file(folder / "runtime/standin/wire.hpp", wire_hpp);
  support::write_file(folder / "runtime/standin/link.hpp", link_hpp);
  std::string source;
  for (const std::string_view part : {link_cpp, copy_api_cpp, device_api_cpp, error_api_cpp,
                                      kernel_api_cpp, memory_api_cpp, stream_api_cpp}) {
    source += part;
  }
  support::write_file(folder / "standin.cpp", source);
  return folder / "standin.cpp";
}

}  // namespace clinic::runtime
