#include "support/confinement.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/socket.h>

#include <csignal>

#include "support/child.hpp"
#include "support/files.hpp"

using namespace clinic::support;

namespace {

// It is sent a folder, and answers with the names of the attempts that succeeded.
const Role confined_role("confined", [](Channel& parent) {
  std::filesystem::current_path(parent.receive().bytes);
  confine({.readable = {"read", "absent"}, .writable = {"write"}});
  std::string allowed;
  const auto attempt = [&](const char* name, int result) { allowed += result >= 0 ? name : ""; };
  attempt("read ", ::open("read/file", O_RDONLY));
  attempt("create ", ::open("write/new", O_WRONLY | O_CREAT, 0600));
  attempt("write-to-readable ", ::open("read/file", O_WRONLY));
  attempt("create-in-readable ", ::open("read/new", O_WRONLY | O_CREAT, 0600));
  attempt("read-other ", ::open("other/file", O_RDONLY));
  attempt("follow-link ", ::open("read/link", O_RDONLY));
  attempt("socket ", ::socket(AF_INET, SOCK_DGRAM, 0));
  parent.send(allowed);
});

// It is sent a path, and says each size that the file has grown to.
const Role growing_role("growing", [](Channel& parent) {
  const int file = ::open(parent.receive().bytes.c_str(), O_WRONLY | O_CREAT, 0600);
  std::signal(SIGXFSZ, SIG_DFL);
  limit_resources({std::chrono::seconds(5), std::size_t{1} << 32, 1000});
  for (const int size : {1000, 1001}) {
    parent.send(::ftruncate(file, size) == 0 ? std::to_string(size) : "refused");
  }
});

}  // namespace

TEST_CASE("with Landlock, a process has only what it was granted" * doctest::skip(!can_confine())) {
  const TemporaryFolder folder;
  const auto& top = folder.path();
  for (const char* name : {"read/file", "write/file", "other/file"}) write_file(top / name, "text");
  std::filesystem::create_symlink(top / "other/file", top / "read/link");
  Child child(confined_role);
  child.channel().send(top.string());
  CHECK(child.channel().receive().bytes == "read create ");
}

TEST_CASE("a process that grows a file past its limit is ended") {
  const TemporaryFolder folder;
  Child child(growing_role);
  child.channel().send((folder.path() / "file").string());
  CHECK(child.channel().receive().bytes == "1000");
  CHECK(child.channel().receive().status == Received::Status::closed);
}
