#include "support/resources.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include "support/child.hpp"
#include "support/files.hpp"

namespace clinic::support {
namespace {

TEST_CASE("the lowest limit of our cgroup and those above it counts, in either version") {
  const TemporaryFolder root;
  const std::uint64_t machine = usable_memory(root.path());
  write_file(root.path() / "proc/self/cgroup", "0::/jobs/ours\n");
  write_file(root.path() / "sys/fs/cgroup/jobs/ours/memory.max", "max\n");
  CHECK(usable_memory(root.path()) == machine);
  write_file(root.path() / "sys/fs/cgroup/jobs/memory.max", "5000\n");
  CHECK(usable_memory(root.path()) == 5000);

  write_file(root.path() / "proc/self/cgroup", "5:cpu:/other\n4:memory:/ours\n");
  write_file(root.path() / "sys/fs/cgroup/memory/ours/memory.limit_in_bytes", "3000\n");
  CHECK(usable_memory(root.path()) == 3000);
}

const Role hoarder("hoarder", [](Channel& parent) {
  const std::string hoard(std::size_t{100} << 20, 'x');
  parent.send(hoard.substr(0, 1));
  parent.receive();
});

TEST_CASE("what a child holds counts for its parent") {
  Child child(hoarder);
  REQUIRE(child.channel().receive());
  CHECK(memory_held_by(child.id()) >= 100 << 20);
  CHECK(memory_held_by(::getpid()) > memory_held_by(child.id()));
}

}  // namespace
}  // namespace clinic::support
