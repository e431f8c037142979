// Loads through the read-only cache of what the same launch has written. That cache is never told
// of a write, so no barrier or fence helps.
#include <unordered_map>

#include "check/inspection.hpp"
#include "support/zeros.hpp"

namespace clinic::check {
namespace {

class StaleLoadChecker final : public Checker {
 public:
  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const sim::Access& access) override {
    const sim::Region& region = *access.region;
    if (region.space != sim::Region::Space::global || region.read_only) return;
    if (access.stored == 0 && !access.non_coherent) return;
    auto& words = writes_.try_emplace(&region, (region.size + kWord - 1) / kWord).first->second;
    for (const unsigned lane : sim::Lanes(access.non_coherent ? access.by.lanes : access.stored)) {
      const std::uint64_t start = (*access.offsets)[lane];
      const std::uint32_t bytes = sim::low_bits(std::min(access.size, kWord)) << (start % kWord);
      const ThreadAccess now{access.by.thread(lane), access.by.line, access.action};
      for (std::uint64_t at = start; at < start + access.size; at += kWord) {
        Write& last = words[at / kWord];
        if (!access.non_coherent) {
          last = {now, last.bytes | bytes};
        } else if ((last.bytes & bytes) != 0) {
          loads_.add({Fault::stale_load, region.start + at, access.size, last.access, now}, 0,
                     sim::slot_of(region.start), now.line);
        }
      }
    }
  }

  void report(const Names& names, Report& report) override {
    for (const auto& [conflict, count] : loads_.entries()) {
      report.findings.push_back(finding_of(conflict, conflict.later, conflict.earlier, names));
      report.findings.back().count = count;
    }
  }

 private:
  static constexpr unsigned kWord = 4;

  struct Write {
    ThreadAccess access;
    std::uint32_t bytes = 0;  // one bit for each byte of the word that any write has had
  };

  std::unordered_map<const sim::Region*, support::Zeros<Write>> writes_;
  FirstEvents<Conflict> loads_;
};

}  // namespace

std::unique_ptr<Checker> stale_load_checker() { return std::make_unique<StaleLoadChecker>(); }

}  // namespace clinic::check
