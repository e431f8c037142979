// A lab's cases. Listing them is cheap: a case's data is made only when it is about to run.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lab/lab.hpp"
#include "lab/limit.hpp"
#include "lab/setup.hpp"
#include "lab/sweep.hpp"

namespace clinic::lab {

using Maker = std::function<void(Setup&)>;

// How much the busiest thread may do at a launch with 16 times the blocks of a smaller one.
struct Growth {
  Shape from;
  std::uint64_t reference_work = 0;  // 0 if the lab does not say

  // It may double, but idle work earns no more room than a few of the reference's threads have.
  [[nodiscard]] std::uint64_t most_from(std::uint64_t work) const;

  // Room for one thread to do all of its block's work twice, and a hundred threads' beside.
  [[nodiscard]] std::uint64_t most_work() const;
};

// What an estimate is held against.
struct Pace {
  double reference = 0;  // microseconds
  std::vector<Rung> rungs;
};

struct Case {
  enum class Devices { both, simulator, gpu };

  // "b3x3x33-g21x21-s1": the block, the grid, and which of that shape's sets of data it is. For
  // host code, "n1000-s1".
  std::string id;
  Check check = Check::shapes;
  Shape shape;
  Maker maker;
  Devices devices = Devices::both;
  std::uint64_t seed = 0;
  std::uint64_t schedule = 0;  // the simulator's

  compile::HostCode host = compile::HostCode::none;
  std::optional<Limit> limit;
  std::optional<Growth> growth;
  std::optional<Pace> pace;

  [[nodiscard]] CaseData make() const { return make(shape); }
  [[nodiscard]] CaseData make(const Shape& at) const;
};

class Plan {
 public:
  // For shapes and sizes that change with the seed.
  Random& random() { return random_; }

  void reported(const Shape& shape, Maker maker);
  void ordinary(const Shape& shape, Maker maker);
  void edge(const Shape& shape, Maker maker);
  void budget(const Shape& shape, Maker maker, Limit limit);

  // The one case whose estimated time earns the budget's points, by the lab's rungs. The solution's
  // estimate is stated, and checked by the audit, so that a workbook without it scores the same.
  void speed(const Shape& shape, Maker maker, double reference_microseconds);

  // The budget "does not grow": `large` has 16 times the blocks of `small`, of the same shape.
  void no_growth(const Shape& small, const Shape& large, Maker maker);

  // The same, at several pairs of shapes that are drawn from the seed. Give a maker for each sort
  // of input that a kernel could treat apart, such as an odd size. They share the costly pairs.
  void no_growth(Blocks blocks, const std::vector<Maker>& makers);

  // Some 70,000 threads for the simulator, and millions for the GPU, which also times them.
  void scale(const Shape& simulated, const Shape& on_gpu, const Maker& maker);

  // For host code, whose every case is simulated before a GPU repeats it.
  void scale(const Shape& size, Maker maker);

 private:
  friend std::vector<Case> cases_of(const Lab& lab, std::uint64_t seed);

  Plan(const Lab& lab, std::uint64_t seed) : lab_(lab), seed_(seed), random_(seed, "shapes") {}
  Case& add(Check check, const Shape& shape, Maker maker);

  const Lab& lab_;
  std::uint64_t seed_;
  Random random_;
  std::map<std::string, int> uses_;  // of each shape
  std::vector<Case> cases_;
};

// What is launched before that case, to see whether a kernel keeps something from one launch to the
// next: a case of the same check, drawn from the seed. Large cases have none.
std::optional<std::size_t> case_before(const Case& one, std::span<const Case> cases);

// By check, and within one the smallest first; but a budget's limits, which name its lesson, come
// before its growth and its speed. Throws `std::logic_error` for a shape that no GPU runs.
std::vector<Case> cases_of(const Lab& lab, std::uint64_t seed);

}  // namespace clinic::lab
