#include "support/dates.hpp"

#include <doctest/doctest.h>

using namespace clinic::support;

TEST_CASE("each system's way to write a time gives the same one") {
  const auto local = parse_time("2031-03-04 21:07");
  REQUIRE(local);
  CHECK(parse_time("2031-03-04-21-07-00") == local);
  CHECK(parse_time("Mar 4, 2031 9:07 PM") == local);
  CHECK(parse_time("Tuesday, 4 March 2031, 9:07 PM") == local);
  CHECK(parse_time(format_time(*local)) == local);
  CHECK(parse_time("1970-01-01 01:00:05.123456000 Z") == 3605);
  CHECK(parse_time("1970-01-01T03:00+02:00") == 3600);
  CHECK(!parse_time("03/04/2031 21:07"));
  CHECK(!parse_time("2031-03-04 21:07 or so"));
}
