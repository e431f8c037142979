#include "runtime/standin_object.hpp"

#include <fmt/core.h>

#include <mutex>

#include "compile/cache.hpp"
#include "runtime/build.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clinic::embedded {
extern const std::string_view target_hpp, wire_hpp, link_hpp, link_cpp, copy_api_cpp,
    device_api_cpp, error_api_cpp, faults_cpp, kernel_api_cpp, lab_main_cpp, memory_api_cpp,
    per_thread_api_cpp, stream_api_cpp;
}

namespace clinic::runtime {
namespace {

namespace fs = std::filesystem;

std::string standin_source() {
  using namespace embedded;
  std::string source;
  for (const std::string_view part :
       {link_cpp, faults_cpp, copy_api_cpp, device_api_cpp, error_api_cpp, kernel_api_cpp,
        memory_api_cpp, stream_api_cpp, per_thread_api_cpp, lab_main_cpp}) {
    source += part;
  }
  return source;
}

// An upgrade of either compiler changes its file's time.
std::string standin_inputs(const compile::Toolkit& toolkit) {
  using namespace embedded;
  std::string inputs = fmt::format("{}{}{}{}", target_hpp, wire_hpp, link_hpp, standin_source());
  for (const fs::path& program : {toolkit.nvcc, toolkit.host_compiler}) {
    std::error_code absent;
    inputs += fmt::format("{} {}\n", program.string(),
                          fs::last_write_time(program, absent).time_since_epoch().count());
  }
  return inputs;
}

std::string compile_standin(const compile::Toolkit& toolkit) {
  const support::TemporaryFolder temporary;
  const fs::path& folder = temporary.path();
  support::write_file(folder / "sim/target.hpp", embedded::target_hpp);
  support::write_file(folder / "runtime/standin/wire.hpp", embedded::wire_hpp);
  support::write_file(folder / "runtime/standin/link.hpp", embedded::link_hpp);
  support::write_file(folder / "standin.cpp", standin_source());
  compile_ours(toolkit, folder / "standin.cpp", folder / "standin.o");
  return support::read_file(folder / "standin.o");
}

}  // namespace

std::string standin_object(const compile::Toolkit& toolkit) {
  static std::mutex mutex;
  static std::string last_inputs;
  static std::string object;
  const std::lock_guard lock(mutex);
  const std::string inputs = standin_inputs(toolkit);
  if (inputs == last_inputs) return object;
  object.clear();
  const compile::CacheEntry kept(inputs, compile::users_cache("standin"));
  try {
    object = kept.read().value_or("");
    if (object.empty()) kept.write(object = compile_standin(toolkit));
  } catch (const std::exception&) {
    // A cache that cannot be used costs only time.
    if (object.empty()) object = compile_standin(toolkit);
  }
  last_inputs = inputs;
  return object;
}

}  // namespace clinic::runtime
