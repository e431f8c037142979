#include <limits>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr int kLongest = 2'000'000;
constexpr int kScratch = 16'384;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kLargest = std::numeric_limits<float>::max();

void argmax(Setup& setup, const std::vector<float>& in) {
  const auto index = static_cast<int>(std::max_element(in.begin(), in.end()) - in.begin());
  setup.input("in", in);
  setup.scalar("n", static_cast<int>(in.size()));
  setup.output("scratch", std::vector<int>(kScratch)).ignore([](int) { return true; });
  setup.output("out", std::vector{index});
}

// The output is one number, so only a winner that lies there shows that a place is searched. It
// wins by the last bit, and below zero.
Maker winner_at(int place) {
  return [=](Setup& setup) {
    std::vector<float> in(setup.size().x, -0x1.000004p0F);
    in[place] = -0x1.000002p0F;
    argmax(setup, in);
  };
}

// From some place on, every element is the largest. The first of them seldom falls to the first
// lane, warp or block that has one.
void ties(Setup& setup) {
  const int n = setup.size().x;
  std::vector<float> in = setup.reals(n);
  std::fill(in.begin() + setup.random().between(n / 64 + 1, n / 32 + 1), in.end(), 2.0F);
  argmax(setup, in);
}

// No value marks the winner, so nothing but a search finds it.
void winner_anywhere(Setup& setup) {
  Random& random = setup.random();
  const auto ceiling = static_cast<float>(random.between(1, 1 << 20));
  std::vector<float> in(setup.size().x);
  for (float& value : in) value = ceiling * static_cast<float>(random.next() >> 40) * 0x1p-24F;
  argmax(setup, in);
}

// The rest of the row is masked out, as a sampler masks the words that it forbids.
Maker ending_with(const std::vector<float>& last) {
  return [=](Setup& setup) {
    std::vector<float> in(setup.size().x - last.size(), -kInfinity);
    in.insert(in.end(), last.begin(), last.end());
    argmax(setup, in);
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported(sized(32'000), winner_anywhere);

  for (const Shape& size : ordinary_sizes(random, 8000)) plan.ordinary(size, winner_anywhere);
  for (const int n : {200, 2000, 7000}) plan.ordinary(sized(n), ties);

  for (const Shape& size : edge_sizes(1025)) plan.edge(size, winner_at(size.grid.x - 1));
  for (const int place : {0, 1, 1024, 2047, 4098}) plan.edge(sized(4099), winner_at(place));
  plan.edge(sized(1500), ending_with({}));
  plan.edge(sized(40), ending_with({-kLargest}));
  plan.edge(sized(41), ending_with({-0.0F, 0.0F}));
  plan.edge(sized(2), ending_with({0.0F, 0x1p-149F}));
  plan.edge(sized(2), ending_with({1e30F, 2e30F}));
  plan.edge(sized(43), ending_with({-1e6F, -1e3F, 1e3F, 1e6F, kLargest, kInfinity, kInfinity}));

  plan.speed(sized(random.between(1'900'000, kLongest)), winner_anywhere, 8.1);

  // More elements than the GPU has threads, and no multiple of 4.
  const int n = 4 * random.between(70'000, 75'000) + 3;
  plan.scale(sized(n), winner_at(n - 1));
  plan.scale(sized(n), ties);
}

const Registration kLab({
    .id = "22-idle-gpu",
    .title = "An idle GPU",
    .kernel = {"argmax", "const float* in, int n, int* scratch, int* out",
               HostCode::device_pointers},
    .bug = Kind::budget,
    .budget = "the estimated time is at most 1.25 times the reference's.",
    .cases = cases,
    .weights = {.reported = 5, .shapes = 15, .edges = 10, .budget = 65, .scale = 5},
    .teaches = Lesson::idle_gpu,
    .ranges = {{"in", -kInfinity, kInfinity}, {"n", 1}},
    .rungs = {{4.5, ""},
              {2.5, "the row shared among dozens of blocks"},
              {1.25, "a full GPU, and a quick second stage"}},
});

}  // namespace
}  // namespace clinic::lab
