#include "lab/plan.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <set>

#include "lab/sweep.hpp"

namespace clinic::lab {
namespace {

void numbers(Setup& setup) { setup.input("in", setup.ints(8, 0, 1000)); }

const Lab kSwept{.cases = [](Plan& plan) {
  for (const Shape& shape : edge_shapes(plan.random(), Blocks::three_dimensions)) {
    plan.edge(shape, numbers);
  }
  plan.reported({{21, 21}, {3, 3, 33}}, numbers);
}};

TEST_CASE("cases come by check and then by size, each with an id of its own") {
  const std::vector<Case> cases = cases_of(kSwept, 1);
  CHECK(cases[0].id == "b3x3x33-g21x21-s1");
  CHECK(cases[1].id == "b1-g1-s1");
  CHECK(std::ranges::is_sorted(cases.begin() + 1, cases.end(), {},
                               [](const Case& one) { return one.shape.threads(); }));
  std::set<std::string> ids;
  for (const Case& one : cases) ids.insert(one.id);
  CHECK(ids.size() == cases.size());
}

TEST_CASE("the seed decides the data and some of the shapes") {
  const auto data = [](std::uint64_t seed) {
    return cases_of(kSwept, seed)[0].make().launch.buffers[0].bytes;
  };
  CHECK(data(1) == data(1));
  CHECK(data(1) != data(2));
  CHECK_FALSE(
      std::ranges::equal(cases_of(kSwept, 1), cases_of(kSwept, 2), {}, &Case::shape, &Case::shape));
}

TEST_CASE("a shape that no GPU runs is the author's error") {
  const Lab lab{.cases = [](Plan& plan) { plan.edge({1, {1, 1, 65}}, numbers); }};
  CHECK_THROWS_WITH(cases_of(lab, 1), "no GPU can launch <<<1, (1,1,65)>>>");
}

TEST_CASE("growing shapes reach thousands of blocks, and differ with the seed") {
  for (const Blocks blocks : {Blocks::one_dimension, Blocks::powers_of_two, Blocks::two_dimensions,
                              Blocks::three_dimensions, Blocks::squares}) {
    std::set<std::int64_t> sizes;
    for (int seed = 0; seed < 50; ++seed) {
      Random random(seed);
      const auto pairs = growing_shapes(random, blocks, 2048);
      for (const auto& [small, large] : pairs) {
        REQUIRE(sim::is_launchable(large));
        REQUIRE(large.threads() == 16 * small.threads());
      }
      CHECK(pairs.front().second.grid.count() > 2048);
      sizes.insert(pairs.front().second.threads());
    }
    CHECK(sizes.size() > 5);
  }
}

TEST_CASE("every sweep keeps to its kind of block, whatever the seed") {
  for (int seed = 0; seed < 50; ++seed) {
    Random random(seed);
    for (const Blocks blocks :
         {Blocks::one_dimension, Blocks::powers_of_two, Blocks::three_dimensions}) {
      const auto fits = [&](const Shape& shape) {
        const bool flat = shape.threads() == std::int64_t{shape.grid.x} * shape.block.x;
        return sim::is_launchable(shape) && (flat || blocks == Blocks::three_dimensions) &&
               (blocks != Blocks::powers_of_two || std::has_single_bit<unsigned>(shape.block.x));
      };
      CHECK(std::ranges::all_of(ordinary_shapes(random, blocks), fits));
      CHECK(std::ranges::all_of(edge_shapes(random, blocks), fits));
    }
    const auto is_plane = [](const Shape& shape) {
      return sim::is_launchable(shape) && shape.grid.z == 1 && shape.block.z == 1;
    };
    CHECK(std::ranges::all_of(ordinary_shapes(random, Blocks::two_dimensions), is_plane));
    CHECK(std::ranges::all_of(edge_shapes(random, Blocks::two_dimensions), is_plane));
  }
}

}  // namespace
}  // namespace clinic::lab
