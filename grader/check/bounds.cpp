// Accesses outside their buffer, array or stack, misaligned ones, and writes to what is read-only.
#include "check/inspection.hpp"
#include "support/text.hpp"

namespace clinic::check {
namespace {

using Reason = sim::Stray::Reason;

// A GPU lets a small overrun pass, and touches the bytes next door.
GpuFault gpu_fault_of(const sim::Stray& stray, const sim::Memory& memory) {
  constexpr std::uint64_t kNextDoor = 4096;
  if (stray.reason == Reason::read_only) return GpuFault::none;
  if (stray.reason == Reason::misaligned) return GpuFault::misaligned_address;
  if (sim::is_shared(stray.address) || sim::is_local(stray.address)) return GpuFault::possible;
  const sim::Region* region = memory.find(stray.address);
  const bool is_near =
      region != nullptr && stray.address - region->start + kNextDoor < region->size + 2 * kNextDoor;
  return is_near ? GpuFault::none : GpuFault::illegal_address;
}

class BoundsChecker final : public Checker {
 public:
  explicit BoundsChecker(bool only_alignment) : only_alignment_(only_alignment) {}

  void launch_started(const sim::Program& /*program*/, const sim::Memory& memory,
                      const sim::Launch& /*launch*/) override {
    memory_ = &memory;
  }

  void strayed(const sim::Stray& stray) override {
    if (only_alignment_ && stray.reason != Reason::misaligned) return;
    strays_.add(stray, static_cast<int>(stray.reason), sim::slot_of(stray.address), stray.line);
    on_gpu_.foresee(gpu_fault_of(stray, *memory_));
  }

  void report(const Names& names, Report& report) override {
    report.foresee(on_gpu_.gpu_fault);
    if (const sim::Ending& ending = names.ending;
        ending.kind == sim::Ending::Kind::stack_overflow) {
      report.findings.push_back(
          {Kind::out_of_bounds,
           Fault::stack_overflow,
           {ending.detail, support::with_commas(names.launch.limits.stack_bytes)},
           {names.site(ending.line, ending.thread)}});
      report.foresee(GpuFault::illegal_address);
    }
    for (const auto& [stray, count] : strays_.entries()) {
      Finding finding{Kind::out_of_bounds,
                      stray.reason == Reason::misaligned ? Fault::misaligned : Fault::outside,
                      {std::to_string(stray.size)},
                      {names.site(stray.line, stray.thread, stray.action)},
                      names.element(stray.address, stray.size)};
      if (stray.reason == Reason::read_only) {
        finding.kind = Kind::wrong_result;
        finding.fault = Fault::write_to_input;
      }
      if (names.ending.full_heap && stray.address < names.launch.limits.heap_bytes) {
        finding.fault = Fault::full_heap;
        finding.details.push_back(support::with_commas(names.launch.limits.heap_bytes));
        finding.sites.push_back({names.line(names.ending.full_heap)});
      }
      finding.count = count;
      report.findings.push_back(finding);
    }
  }

 private:
  bool only_alignment_;
  const sim::Memory* memory_ = nullptr;
  FirstEvents<sim::Stray> strays_;
  Report on_gpu_;
};

}  // namespace

std::unique_ptr<Checker> bounds_checker(bool only_alignment) {
  return std::make_unique<BoundsChecker>(only_alignment);
}

}  // namespace clinic::check
