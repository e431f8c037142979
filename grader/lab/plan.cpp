#include "lab/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <tuple>

namespace clinic::lab {
namespace {

constexpr std::int64_t kCheapLaunch = 4096;

}  // namespace

std::uint64_t Growth::most_from(std::uint64_t work) const {
  return reference_work == 0 ? work : std::min(work, 8 * reference_work);
}

std::uint64_t Growth::most_work() const {
  if (reference_work == 0) return std::numeric_limits<std::uint64_t>::max();
  return reference_work * (100 + 2 * from.block.count());
}

CaseData Case::make(const Shape& at) const {
  Setup setup(at, Random(seed, id), check != Check::reported);
  maker(setup);
  CaseData data = std::move(setup).finish();
  data.launch.is_host_call = host != compile::HostCode::none;
  return data;
}

Case& Plan::add(Check check, const Shape& shape, Maker maker) {
  const bool is_host = lab_.kernel.is_host();
  if (is_host && shape.block.count() != 1) {
    throw std::logic_error("host code chooses its own launches, so its cases are sized(n)");
  }
  if (!is_host && !sim::is_launchable(shape)) {
    throw std::logic_error("no GPU can launch " + sim::launch_text(shape));
  }
  const std::string name = is_host ? "n" + sim::size_text(shape.grid, "x")
                                   : fmt::format("b{}-g{}", sim::size_text(shape.block, "x"),
                                                 sim::size_text(shape.grid, "x"));
  Case added{fmt::format("{}-s{}", name, ++uses_[name]), check, shape, std::move(maker)};
  added.seed = seed_;
  added.host = lab_.kernel.host;
  if (check != Check::reported && check != Check::budget) {
    Random random(seed_, added.id + " schedule");
    added.schedule = random.one_in(2) ? random.between(0, 1) : random.next();
  }
  return cases_.emplace_back(std::move(added));
}

void Plan::reported(const Shape& shape, Maker maker) {
  add(Check::reported, shape, std::move(maker));
}

void Plan::ordinary(const Shape& shape, Maker maker) {
  add(Check::shapes, shape, std::move(maker));
}

void Plan::edge(const Shape& shape, Maker maker) { add(Check::edges, shape, std::move(maker)); }

void Plan::budget(const Shape& shape, Maker maker, Limit limit) {
  Case& added = add(Check::budget, shape, std::move(maker));
  added.devices = Case::Devices::simulator;
  added.limit = std::move(limit);
}

void Plan::speed(const Shape& shape, Maker maker, double reference_microseconds) {
  const std::vector<Rung>& rungs = lab_.rungs;
  if (rungs.size() < 2 ||
      std::ranges::adjacent_find(rungs, std::less_equal(), &Rung::times) != rungs.end()) {
    throw std::logic_error("a case for speed needs two or more rungs, the slowest first");
  }
  if (std::ranges::any_of(cases_, [](const Case& one) { return one.pace.has_value(); })) {
    throw std::logic_error("a lab has only one case for speed");
  }
  Case& added = add(Check::budget, shape, std::move(maker));
  added.devices = Case::Devices::simulator;
  added.pace = {reference_microseconds, rungs};
}

void Plan::no_growth(const Shape& small, const Shape& large, Maker maker) {
  if (lab_.kernel.is_host()) throw std::logic_error("no_growth is for kernels, not for host code");
  if (small.block != large.block || small.grid.count() * 16 != large.grid.count()) {
    throw std::logic_error("no_growth needs one block shape, and 16 times the blocks");
  }
  Case& added = add(Check::budget, large, std::move(maker));
  added.devices = Case::Devices::simulator;
  added.growth = {small, static_cast<std::uint64_t>(lab_.reference_work)};
}

void Plan::no_growth(Blocks blocks, const std::vector<Maker>& makers) {
  std::size_t turn = random_.next() % makers.size();
  // The less a block costs, the more of them show up a kernel that uses only the first few hundred.
  const int work = lab_.reference_work == 0 ? 100 : lab_.reference_work;
  const int most_blocks = std::clamp(200'000 / work, 2048, 8192);
  for (const auto& [small, large] : growing_shapes(random_, blocks, most_blocks)) {
    if (large.threads() <= kCheapLaunch) {
      for (const Maker& maker : makers) no_growth(small, large, maker);
    } else {
      no_growth(small, large, makers[turn++ % makers.size()]);
    }
  }
}

void Plan::scale(const Shape& simulated, const Shape& on_gpu, const Maker& maker) {
  if (lab_.kernel.is_host()) throw std::logic_error("for host code, scale takes one size");
  add(Check::scale, simulated, maker).devices = Case::Devices::simulator;
  add(Check::scale, on_gpu, maker).devices = Case::Devices::gpu;
}

void Plan::scale(const Shape& size, Maker maker) { add(Check::scale, size, std::move(maker)); }

std::optional<std::size_t> case_before(const Case& one, std::span<const Case> cases) {
  if (one.shape.threads() > kCheapLaunch) return std::nullopt;
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (cases[i].check == one.check && cases[i].shape.threads() <= kCheapLaunch)
      others.push_back(i);
  }
  return others[Random(one.seed, one.id + " before").next() % others.size()];
}

std::vector<Case> cases_of(const Lab& lab, std::uint64_t seed) {
  Plan plan(lab, seed);
  lab.cases(plan);
  std::ranges::stable_sort(plan.cases_, {}, [](const Case& one) {
    return std::tuple(one.check, one.pace.has_value(), one.growth.has_value(), one.shape.threads(),
                      one.shape.grid.count());
  });
  return std::move(plan.cases_);
}

}  // namespace clinic::lab
