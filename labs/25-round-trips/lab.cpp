#include "lab/author.hpp"

namespace clinic::lab {
namespace {

constexpr int kLongest = 65'536;
constexpr int kMostTurns = 40;

// Nothing is negative, so no sum cancels, and eight roundings in a turn add at most 8 * 2^-24 to
// each value's relative error. The peak that it is divided by may be off as far the other way.
constexpr double kErrorPerTurn = 1e-6;

std::vector<double> errors_of(const std::vector<double>& values, int turns) {
  std::vector<double> errors = values;
  for (double& error : errors) error *= turns * kErrorPerTurn;
  return errors;
}

void iterate(Setup& setup, const std::vector<float>& gain, const std::vector<float>& start,
             int turns) {
  const int n = setup.size().x;
  std::vector<double> x(start.begin(), start.end());
  std::vector<double> y(n);
  std::vector<double> peaks(turns);
  for (double& peak : peaks) {
    for (int i = 0; i < n; ++i) {
      y[i] = (i > 0 ? x[i - 1] : 0) + gain[i] * x[i] + (i + 1 < n ? x[i + 1] : 0);
      peak = std::max(peak, y[i]);
    }
    for (int i = 0; i < n; ++i) x[i] = y[i] / peak;
  }
  setup.input("gain", gain);
  setup.inout("x", start, std::vector<float>(x.begin(), x.end())).tolerance(errors_of(x, turns));
  setup.scalar("n", n);
  setup.scalar("turns", turns);
  setup.output("scratch", std::vector<float>(n)).ignore([](int) { return true; });
  setup.output("peaks", std::vector<float>(peaks.begin(), peaks.end()))
      .tolerance(errors_of(peaks, turns));
}

std::vector<float> between(Setup& setup, float low, float high) {
  std::vector<float> values = setup.reals(setup.size().x);
  for (float& value : values) value = low + (value + 1) / 2 * (high - low);
  return values;
}

Maker mixed(int turns) {
  return [=](Setup& setup) {
    const std::vector<float> gain = between(setup, 1, 2);
    iterate(setup, gain, between(setup, 1, 100), turns);
  };
}

// One value towers over the rest, so a peak that overlooks its place is far out.
Maker spike_at(int place, int turns) {
  return [=](Setup& setup) {
    std::vector<float> gain(setup.size().x, 1);
    std::vector<float> x(setup.size().x, 1);
    gain[place] = 2;
    x[place] = 100;
    iterate(setup, gain, x, turns);
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  plan.reported(sized(3000), mixed(4));

  for (const Shape& size : ordinary_sizes(random, 5000)) {
    plan.ordinary(size, mixed(random.between(2, 7)));
  }

  for (const Shape& size : edge_sizes(1025)) {
    plan.edge(size, spike_at(size.grid.x - 1, size.grid.x % 3 + 1));
  }
  plan.edge(sized(2049), spike_at(0, 2));
  plan.edge(sized(300), mixed(kMostTurns));

  const int turns = random.between(30, 33);
  plan.speed(sized(random.between(60'000, kLongest)), mixed(turns), 3.0 * (turns + 2));
  plan.scale(sized(kLongest), spike_at(kLongest - 1, 2));
}

const Registration kLab({
    .id = "25-round-trips",
    .title = "Round trips",
    .kernel = {"iterate",
               "const float* gain, float* x, int n, int turns, float* scratch, float* peaks",
               HostCode::device_pointers},
    .bug = Kind::budget,
    .budget = "the estimated time is at most 1.25 times the reference's.",
    .cases = cases,
    .weights = {.reported = 5, .shapes = 15, .edges = 10, .budget = 65, .scale = 5},
    .teaches = Lesson::round_trips,
    .ranges = {{"gain", 1, 2}, {"x", 1, 100}, {"n", 1}, {"turns", 1}},
    .rungs = {{5, ""},
              {3.2, "the peak kept on the device"},
              {2.2, "two launches a turn"},
              {1.25, "one launch a turn"}},
});

}  // namespace
}  // namespace clinic::lab
