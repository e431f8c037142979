// Calls of the tensor cores that lack some of their warp, or whose pointer or stride will not do.
#include <string>

#include "check/inspection.hpp"

namespace clinic::check {
namespace {

Finding finding_for(const sim::BadMatrix& bad, const Names& names) {
  const sim::Actors& by = bad.by;
  const Site site = names.site(by.line, by.thread(bad.lane), bad.action);
  const Site first = names.site(by.line, by.thread(0));
  const std::string stride = std::to_string(bad.stride);
  const std::string wanted = std::to_string(bad.wanted);
  const auto misaligned = [&](Fault fault, const std::vector<std::string>& details) {
    return Finding{
        Kind::out_of_bounds, fault, details, {site}, names.element(bad.address, bad.size)};
  };
  switch (bad.reason) {
    using enum sim::BadMatrix::Reason;
    case pointers_differ:
      return {Kind::divergent_barrier, Fault::tile_pointers_differ, {}, {site, first}};
    case strides_differ:
      return {Kind::divergent_barrier, Fault::tile_strides_differ, {stride, wanted}, {site, first}};
    case pointer_misaligned: return misaligned(Fault::tile_misaligned, {wanted});
    case row_misaligned: return misaligned(Fault::tile_row_misaligned, {wanted});
    case stride_misaligned:
      return misaligned(Fault::tile_stride_misaligned,
                        {stride, std::to_string(bad.wanted / bad.size), wanted});
    case local: return {Kind::wrong_result, Fault::tile_in_local_memory, {}, {site}};
    case not_shared: return {Kind::wrong_result, Fault::tile_row_not_shared, {}, {site}};
    case partial_warp: break;
  }
  return {Kind::divergent_barrier, Fault::tile_of_partial_warp, {}, {names.site(bad.callers())}};
}

class MatrixChecker final : public Checker {
 public:
  void matrix_failed(const sim::BadMatrix& bad) override {
    failures_.add(bad, static_cast<int>(bad.reason), sim::slot_of(bad.address), bad.by.line);
    on_gpu_.foresee(bad.faults ? GpuFault::misaligned_address : GpuFault::possible);
  }

  void report(const Names& names, Report& report) override {
    report.foresee(on_gpu_.gpu_fault);
    for (const auto& [bad, count] : failures_.entries()) {
      report.findings.push_back(finding_for(bad, names));
      report.findings.back().count = count;
    }
  }

 private:
  FirstEvents<sim::BadMatrix> failures_;
  Report on_gpu_;
};

}  // namespace

std::unique_ptr<Checker> matrix_checker() { return std::make_unique<MatrixChecker>(); }

}  // namespace clinic::check
