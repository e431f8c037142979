#include "check/inspection.hpp"

#include <algorithm>
#include <chrono>

#include "check/crew.hpp"
#include "sim/journal.hpp"

namespace clinic::check {
namespace {

using Checks = Options::Checks;

constexpr std::chrono::milliseconds kBetweenNews{250};

std::vector<std::unique_ptr<Checker>> checkers_for(const sim::Code& code, sim::Memory& memory,
                                                   const Options& options, Screen* screen) {
  std::vector<std::unique_ptr<Checker>> checkers;
  const auto race_checker = [&] {
    return std::make_unique<RaceChecker>(options.on_race, options.races_wanted(), screen);
  };
  if (options.checks == Checks::atomic_order) {
    checkers.push_back(race_checker());
    return checkers;
  }
  checkers.push_back(bounds_checker(options.checks == Checks::alignment));
  checkers.push_back(matrix_checker());
  if (options.checks == Checks::all || screen != nullptr) checkers.push_back(race_checker());
  if (options.checks == Checks::strays) {
    checkers.push_back(barrier_checker(true));
    checkers.push_back(ending_checker());
  }
  if (!options.checks_kernel()) return checkers;
  if (options.checks == Checks::all) {
    if (code.has_non_coherent_load) checkers.push_back(stale_load_checker());
    if (code.has_copy) checkers.push_back(copy_checker(options.on_race));
  }
  checkers.push_back(barrier_checker(false));
  checkers.push_back(numbers_checker());
  checkers.push_back(unwritten_checker(memory, options));
  checkers.push_back(ending_checker());
  return checkers;
}

// One try at a launch. It may throw a `Doubt` or a `Disturbance`.
class Attempt {
 public:
  Attempt(const sim::Program& program, const sim::Program& debug_build, sim::Memory& memory,
          sim::Launch launch, const Options& options, std::uint64_t quiet_blocks)
      : program_(program),
        debug_build_(debug_build),
        memory_(memory),
        launch_(std::move(launch)),
        options_(options) {
    launch_.limits.abandon = std::bind_front(&Attempt::look_in, this, launch_.limits.abandon);
    const auto has_twin = [](const sim::Observer* observer) { return observer->twin() != nullptr; };
    const bool may_start_again = options.screen_plan != nullptr && launch_.journal != nullptr &&
                                 !options.on_race && options.checks != Checks::atomic_order &&
                                 std::ranges::all_of(options.observers, has_twin);
    const bool has_crew =
        may_start_again && options.threads != 0 && Crew::suits(program.code(), launch_);
    if (has_crew || (may_start_again && options.checks == Checks::all))
      screen_.emplace(marks_.emplace(*options.screen_plan));
    if (has_crew)
      launch_.blocks = &crew_.emplace(program, memory, launch_, options, *marks_, quiet_blocks);
    checkers_ = checkers_for(program.code(), memory, options, screen_ ? &*screen_ : nullptr);
    for (const auto& checker : checkers_) observers_.push_back(checker.get());
  }

  Inspection run() {
    run_.emplace(program_, memory_, launch_, observers_);
    if (crew_) crew_->serve(*run_);
    return inspection_of(run_->to_end());
  }

 private:
  bool look_in(const std::function<bool(std::uint64_t)>& abandon, std::uint64_t blocks_done) {
    if (options_.on_findings && std::chrono::steady_clock::now() >= next_news_) {
      options_.on_findings(inspection_of(run_->so_far()).findings);
      next_news_ = std::chrono::steady_clock::now() + kBetweenNews;
    }
    return abandon && abandon(blocks_done + (crew_ ? crew_->blocks_done() : 0));
  }

  Inspection inspection_of(sim::Ending ending) {
    if (crew_) {
      ending.steps += crew_->steps();
      ending.work += crew_->work();
      ending.blocks_done += crew_->blocks_done();
    }
    Inspection inspection{std::move(ending)};
    const Names names{program_, debug_build_, memory_, launch_, inspection.ending};
    if (inspection.ending.lone_mask) inspection.lone_mask = names.line(inspection.ending.lone_mask);
    Report report;
    for (const auto& checker : checkers_) checker->report(names, report);
    std::ranges::stable_sort(report.findings, {}, &Finding::kind);
    for (Finding& finding : report.findings) {
      if (finding.kernel.empty()) finding.kernel = ptx::plain_name(program_.kernel_function().name);
      finding.lone_mask = inspection.lone_mask;
      merge(is_harmless(finding.fault) ? inspection.notes : inspection.findings, finding);
    }
    inspection.gpu_fault = report.gpu_fault;
    return inspection;
  }

  const sim::Program& program_;
  const sim::Program& debug_build_;
  sim::Memory& memory_;
  sim::Launch launch_;
  const Options& options_;
  std::optional<GlobalMarks> marks_;
  std::optional<Screen> screen_;
  std::vector<std::unique_ptr<Checker>> checkers_;
  std::vector<sim::Observer*> observers_ = options_.observers;
  std::optional<sim::Run> run_;
  std::chrono::steady_clock::time_point next_news_ =
      std::chrono::steady_clock::now() + kBetweenNews;
  std::optional<Crew> crew_;
};

}  // namespace

Inspection inspect(const sim::Program& program, const sim::Program& debug_build,
                   sim::Memory& memory, const sim::Launch& launch, const Options& options) {
  for (std::uint64_t quiet_blocks = launch.shape.grid.count();;) {
    if (launch.blocks != nullptr) launch.blocks->rewind();
    try {
      return Attempt(program, debug_build, memory, launch, options, quiet_blocks).run();
    } catch (const Doubt& doubt) {
      options.screen_plan->heed(doubt);
      quiet_blocks = launch.shape.grid.count();
    } catch (const Disturbance& disturbance) {
      quiet_blocks = disturbance.first_block;
    }
    launch.journal->undo();
  }
}

}  // namespace clinic::check
