#include "check/inspection.hpp"

#include <algorithm>

namespace clinic::check {
namespace {

using Checks = Options::Checks;

std::vector<std::unique_ptr<Checker>> checkers_for(const sim::Code& code, sim::Memory& memory,
                                                   const Options& options) {
  std::vector<std::unique_ptr<Checker>> checkers;
  if (options.checks == Checks::atomic_order) {
    checkers.push_back(std::make_unique<RaceChecker>(options.on_race, RaceChecker::Finds::atomics));
    return checkers;
  }
  checkers.push_back(bounds_checker(options.checks == Checks::alignment));
  checkers.push_back(matrix_checker());
  if (options.checks == Checks::strays) {
    checkers.push_back(barrier_checker(true));
    checkers.push_back(ending_checker());
  }
  if (options.checks == Checks::alignment || options.checks == Checks::strays) return checkers;
  if (options.checks == Checks::all) {
    checkers.push_back(std::make_unique<RaceChecker>(options.on_race));
    if (code.has_non_coherent_load) checkers.push_back(stale_load_checker());
    if (code.has_copy) checkers.push_back(copy_checker(options.on_race));
  }
  checkers.push_back(barrier_checker(false));
  checkers.push_back(numbers_checker());
  checkers.push_back(unwritten_checker(memory, options));
  checkers.push_back(ending_checker());
  return checkers;
}

}  // namespace

Inspection inspect(const sim::Program& program, const sim::Program& debug_build,
                   sim::Memory& memory, const sim::Launch& launch, const Options& options) {
  const auto checkers = checkers_for(program.code(), memory, options);
  std::vector<sim::Observer*> observers = options.observers;
  for (const auto& checker : checkers) observers.push_back(checker.get());
  Inspection inspection{sim::run(program, memory, launch, observers)};

  const Names names{program, debug_build, memory, launch, inspection.ending};
  if (inspection.ending.lone_mask) inspection.lone_mask = names.line(inspection.ending.lone_mask);
  Report report;
  for (const auto& checker : checkers) checker->report(names, report);
  std::ranges::stable_sort(report.findings, {}, &Finding::kind);
  for (Finding& finding : report.findings) {
    if (finding.kernel.empty()) finding.kernel = ptx::plain_name(program.kernel_function().name);
    finding.lone_mask = inspection.lone_mask;
    merge(is_harmless(finding.fault) ? inspection.notes : inspection.findings, finding);
  }
  inspection.gpu_fault = report.gpu_fault;
  return inspection;
}

}  // namespace clinic::check
