#include "compile/cache.hpp"

#include <doctest/doctest.h>

#include "compile/fixture.hpp"
#include "support/files.hpp"
#include "testing/variable.hpp"

namespace clinic::compile {

TEST_CASE("a cached build is the same as a fresh one, and serves no other source") {
  const support::TemporaryFolder folder;
  const std::string source = fixture::kernel("out[0] = 41;");
  const Build fresh = fixture::build(source);
  const testing::Variable cache("CLINIC_COMPILE_CACHE", folder.path());
  for (int i = 0; i < 2; ++i) CHECK(fixture::build(source).ptx == fresh.ptx);
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  CHECK(fixture::build(fixture::kernel("out[0] = 42;")).ptx != fresh.ptx);
  CHECK(fixture::build(source, Form::optimised_cubin).ptx != fresh.ptx);

  CacheEntry("in").write("out");
  CHECK(CacheEntry("in").read() == "out");
  const testing::Variable none("CLINIC_COMPILE_CACHE", "");
  CHECK_FALSE(CacheEntry("in").read());
}

}  // namespace clinic::compile
