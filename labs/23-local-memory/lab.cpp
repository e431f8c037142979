#include <array>
#include <cfloat>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr int kChosen = 8;
constexpr int kMostExperts = 128;

void choose(Setup& setup, const std::vector<float>& scores, int experts) {
  const int tokens = static_cast<int>(scores.size()) / experts;
  std::vector<int> chosen(scores.size() / experts * kChosen);
  for (int token = 0; token < tokens; ++token) {
    // The last place is for whichever score falls off the list.
    std::array<std::pair<float, int>, kChosen + 1> best{};
    for (int expert = 0; expert < experts; ++expert) {
      const float score = scores[expert * tokens + token];
      int at = std::min(expert, kChosen);
      for (; at > 0 && score > best[at - 1].first; --at) best[at] = best[at - 1];
      best[at] = {score, expert};
    }
    for (int k = 0; k < kChosen; ++k) chosen[k * tokens + token] = best[k].second;
  }
  setup.input("scores", scores);
  setup.scalar("experts", experts);
  setup.scalar("tokens", tokens);
  setup.output("chosen", chosen).per_row(tokens);
}

Maker varied(int experts, int tokens, float largest = FLT_MAX) {
  return [=](Setup& setup) { choose(setup, setup.reals(experts * tokens, largest), experts); };
}

// Every score is one of a few values, so there are many ties.
Maker among(const std::vector<float>& values, int experts, int tokens) {
  return [=](Setup& setup) {
    std::vector<float> scores;
    for (const int i : setup.ints(experts * tokens, 0, static_cast<int>(values.size()) - 1)) {
      scores.push_back(values[i]);
    }
    choose(setup, scores, experts);
  };
}

// With no runs of equal scores, which would change the time from one seed to the next.
Maker uniform(int experts, int tokens) {
  return [=](Setup& setup) {
    std::vector<float> scores(static_cast<std::size_t>(experts) * tokens);
    for (float& score : scores) score = static_cast<float>(setup.random().next() >> 40) * 0x1p-24F;
    choose(setup, scores, experts);
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  const auto tokens_for = [&](const Shape& shape) {
    return static_cast<int>(shape.threads()) -
           random.pick({0, random.between(0, shape.block.x - 1)});
  };
  plan.reported({1, 32}, uniform(16, 32));

  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    const int experts = shape.threads() > 128 ? random.between(9, 12) : random.pick({16, 32, 64});
    plan.ordinary(shape, varied(experts, tokens_for(shape)));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    plan.edge(shape, among({-2, -1, 0, 0.5}, random.between(8, 10), tokens_for(shape)));
  }
  for (int experts = kChosen; experts <= kMostExperts; ++experts) {
    const int tokens = random.between(1, 16);
    plan.edge({1, 16}, varied(experts, tokens));
  }
  // The lowest score must not be taken for an empty place, and no bit of a score may be dropped.
  plan.edge({1, 32}, among({-FLT_MAX, -FLT_MAX, FLT_MAX}, kChosen, 32));
  plan.edge({1, 32}, among({1, 1 + FLT_EPSILON, 1 + 2 * FLT_EPSILON}, 64, 32));
  plan.edge({1, 32}, among({-0x1p20, -1000, 1000, 0x1p20}, 12, 32));
  plan.edge({1, 32}, varied(20, 32, FLT_MIN));  // Subnormal numbers.

  const int timed = 32 * random.between(2000, 2060);
  plan.speed({blocks_for(timed, 256), 256}, uniform(64, timed), 18.9);
  plan.scale({blocks_for(kLongSide, 64), 64}, {4100, 256},
             [](Setup& setup) { varied(9, setup.threads() - 37)(setup); });
}

const Registration kLab({
    .id = "23-local-memory",
    .title = "Local, but far away",
    .kernel = {"top_experts", "const float* scores, int experts, int tokens, int* chosen"},
    .bug = Kind::budget,
    .budget = "the estimated time is at most 1.25 times the reference's.",
    .cases = cases,
    .weights = {.reported = 5, .shapes = 15, .edges = 10, .budget = 65, .scale = 5},
    .teaches = Lesson::local_memory,
    .ranges = {{"blockDim", 1, 1024},
               any<float>("scores"),
               {"experts", kChosen, kMostExperts},
               {"tokens", 1}},
    .rungs = {{4.2, ""}, {2.5, "no local memory"}, {1.25, "one pass over a list in registers"}},
});

}  // namespace
}  // namespace clinic::lab
