#include "runtime/fat_binary.hpp"

#include <doctest/doctest.h>

#include "compile/toolkit.hpp"
#include "ptx/parser.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace clinic::runtime {
namespace {

TEST_CASE("the installed nvcc's fat binary gives its PTX, and no part of one does" *
          doctest::skip(compile::find_toolkit().nvcc.empty())) {
  const support::TemporaryFolder folder;
  const compile::Toolkit toolkit = compile::find_toolkit();
  support::write_file(folder.path() / "a.cu", "extern \"C\" __global__ void nothing() {}\n");
  support::Words command{
      toolkit.nvcc,           "-fatbin", "--no-compress",         "-arch=sm_80",
      folder.path() / "a.cu", "-o",      folder.path() / "a.bin", "-allow-unsupported-compiler"};
  if (!toolkit.host_compiler.empty()) command.push_back("-ccbin=" + toolkit.host_compiler.string());
  REQUIRE(support::run({command}).status == 0);

  const std::string bytes = support::read_file(folder.path() / "a.bin");
  const auto text = ptx_in(bytes);
  REQUIRE(text);
  CHECK(ptx::parse(*text).functions.at(0).name == "nothing");
  const auto end = static_cast<std::size_t>(text->data() - bytes.data()) + text->size();
  for (std::size_t size = 0; size < end; ++size) CHECK(!ptx_in(bytes.substr(0, size)));
  CHECK(!ptx_in('?' + bytes.substr(1)));
}

}  // namespace
}  // namespace clinic::runtime
