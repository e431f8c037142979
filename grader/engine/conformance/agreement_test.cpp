// The comparison must be able to fail, or the agreement of the devices would mean nothing.
#include "engine/conformance/agreement.hpp"

#include <doctest/doctest.h>

#include <optional>

#include "engine/conformance/golden.hpp"
#include "support/error.hpp"

namespace clinic::engine::conformance {
namespace {

constexpr Word kOne = 0x3f800000;
constexpr Word kInfinity = 0x7f800000;
constexpr Word kSign = 0x80000000;

Probe probe_of(Scalar type, Rule rule) {
  return {.name = "sample", .operands = {{type}}, .results = {type}, .rule = rule};
}

// Every thread has `first` but `odd_thread`.
Answer answer_of(Word first, std::size_t odd_thread = 0, std::optional<Word> odd = {}) {
  Answer answer{.words = Words(Probe().shape.threads() * kResultsEach, first)};
  answer.words[odd_thread * kResultsEach] = odd.value_or(first);
  return answer;
}

bool agree(Rule rule, Word one, Word other, Scalar type = Scalar::f32) {
  return compare(probe_of(type, rule), answer_of(one), answer_of(other)).objection.empty();
}

TEST_CASE("an exact rule tells apart zeros, and NaNs unless it says otherwise") {
  CHECK(agree({}, kOne, kOne));
  CHECK_FALSE(agree({}, kOne, kOne + 1));
  CHECK_FALSE(agree({.any_nan = true}, 0, kSign));
  CHECK_FALSE(agree({}, kInfinity + 1, kInfinity + 2));
  CHECK(agree({.any_nan = true}, kInfinity + 1, kSign + kInfinity + 2));
  CHECK_FALSE(agree({.any_nan = true}, kInfinity + 1, kInfinity + 2, Scalar::u32));
}

TEST_CASE("a tolerance allows its bound and no more") {
  const Rule ulps{.tolerance = {.ulps = 2}};
  CHECK(agree(ulps, kOne - 1, kOne + 1));
  CHECK_FALSE(agree(ulps, kOne, kOne + 3));
  CHECK_FALSE(agree(ulps, 0, kSign));
  CHECK_FALSE(agree(ulps, kInfinity - 1, kInfinity));
  CHECK_FALSE(agree(ulps, kInfinity, kInfinity + 1));
  CHECK(agree({.tolerance = {.relative = 0x1p-22}}, kOne, kOne + 2));
  CHECK_FALSE(agree({.tolerance = {.relative = 0x1p-22}}, kOne, kOne + 3));
  CHECK(agree({.tolerance = {.absolute = 2}}, kOne, kSign + kOne));
  CHECK_FALSE(agree({.tolerance = {.absolute = 1.9}}, kOne, kSign + kOne));
  CHECK(agree(ulps, 0x3c003c00, 0x3c023bfe, Scalar::f16x2));
  CHECK_FALSE(agree(ulps, 0x3c003c00, 0x3c033c00, Scalar::f16x2));
}

TEST_CASE("a difference is told with its thread, and a failed run with its device") {
  const Probe probe = probe_of(Scalar::u32, {});
  const Agreement agreement = compare(probe, answer_of(7), answer_of(7, 4095, 8));
  CHECK(agreement.identical == 4095);
  CHECK(agreement.wrong == 1);
  CHECK(agreement.objection.starts_with("thread 4095, given 0x"));
  CHECK(agreement.objection.ends_with("has 0x7 on the simulator and 0x8 on the GPU"));
  CHECK(compare(probe, answer_of(7), {.problem = "lost"}).objection == "on the GPU, lost");
}

TEST_CASE("kept answers survive their text, and object to any others") {
  const Probe exact = probe_of(Scalar::f32, {});
  Probe loose = probe_of(Scalar::f32, {.tolerance = {.ulps = 1}});
  loose.name = "loose";
  Golden kept("a sample GPU");
  kept.keep(exact, answer_of(kOne).words);
  CHECK(kept.objection(loose, answer_of(kOne)).starts_with("no GPU's answer is kept"));
  kept.keep(loose, answer_of(kOne).words);

  const Golden golden = Golden::parse(kept.text());
  CHECK(golden.objection(exact, answer_of(kOne)).empty());
  CHECK_FALSE(golden.objection(exact, answer_of(kOne, 4095, kOne + 1)).empty());
  CHECK(golden.objection(loose, answer_of(kOne + 1)).empty());
  CHECK_FALSE(golden.objection(loose, answer_of(kOne, 255, kOne + 2)).empty());
  CHECK(golden.objection(exact, {.problem = "lost"}) == "on the simulator, lost");
  CHECK_THROWS_AS(Golden::parse("kernel-clinic conformance 2\nlater\n"), support::UserError);
}

}  // namespace
}  // namespace clinic::engine::conformance
