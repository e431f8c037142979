// Values that nothing wrote, where they reach a branch, an address or an output.
#include "check/inspection.hpp"

namespace clinic::check {
namespace {

using From = sim::Origin::Kind;

class UnwrittenChecker final : public Checker {
 public:
  UnwrittenChecker(sim::Memory& memory, const Options& options)
      : memory_(memory), options_(options) {}

  void used_unwritten(const sim::UnwrittenUse& use) override {
    const bool in_address = use.as == sim::UnwrittenUse::As::address;
    add({use.origin, use.line, in_address ? Use::As::address : Use::As::branch});
    steers_address_ |= in_address;
  }

  void report(const Names& names, Report& report) override {
    const sim::Ending::Kind ending = names.ending.kind;
    std::vector<sim::Region*> spoilt;
    memory_.for_each([&](sim::Region& region) {
      if (ending != sim::Ending::Kind::running && region.definedness.take_news())
        spoilt.push_back(&region);
    });
    for (const sim::Region* region : spoilt) {
      if (options_.is_output && ending == sim::Ending::Kind::finished) check_output(*region);
    }
    for (const auto& [event, count] : events_.entries()) {
      if (lost_a_race(event.origin, report)) continue;
      report.findings.emplace_back(finding_for(event, names)).count = count;
    }
    for (sim::Region* region : spoilt) {
      if (options_.carried != nullptr) carry_over(*region, names, report);
    }
    const bool strayed = ending == sim::Ending::Kind::faulted;
    if (steers_address_) report.foresee(strayed ? GpuFault::illegal_address : GpuFault::possible);
  }

 private:
  struct Event {
    sim::Origin origin;
    sim::Line line;
    Use::As as = Use::As::output;
    sim::Address output = 0;
  };

  static std::uint64_t variable_of(const sim::Origin& origin) {
    if (origin.kind == From::memory) return sim::slot_of(origin.where);
    return origin.kind == From::carried ? origin.where : 0;
  }

  // Taking one struct from an array of them is an ordinary read.
  static void note_copy(const sim::Origin& origin, const Names& names, Finding& finding) {
    if (!sim::is_shared(origin.where)) return;
    const ptx::SourceVariable* own = names.struct_declared_on(origin.line);
    const Element& shared = finding.element.value();
    const bool is_raw = shared.space == Space::dynamic_shared && shared.variable.element_size == 1;
    if (own == nullptr || (!is_raw && shared.variable_bytes != own->size())) return;
    finding.fault = Fault::unwritten_copy;
    finding.details = {own->name};
  }

  // Such a read is a consequence of the race.
  static bool lost_a_race(const sim::Origin& origin, const Report& report) {
    return origin.kind == From::memory && report.has_race_on(origin.where);
  }

  void add(const Event& event) {
    const sim::Origin& origin = event.origin;
    events_.add(event, static_cast<int>(origin.kind), variable_of(origin), origin.line);
  }

  // What was never stored to at all is left to the comparison of outputs.
  void check_output(const sim::Region& output) {
    const std::uint64_t element = std::max<std::uint64_t>(output.element_size, 1);
    for (std::uint64_t offset = 0;
         (offset = output.definedness.next_unwritten(offset, output.size)) < output.size;
         ++offset) {
      const auto* stored = output.definedness.stored_at(offset);
      if (stored == nullptr || !options_.is_output(output, offset)) continue;
      add({stored->origin, stored->line, Use::As::output, output.start + offset});
      offset += element - 1 - offset % element;
    }
  }

  // This launch's lines and threads mean nothing to the next, so its findings are made now.
  void carry_over(sim::Region& region, const Names& names, const Report& report) {
    std::vector<Finding>& carried = *options_.carried;
    std::map<std::tuple<From, std::uint64_t, std::uint32_t>, std::size_t> places;
    region.definedness.for_each_stored([&](std::uint64_t offset, sim::Definedness::Stored& stored) {
      sim::Origin& origin = stored.origin;
      const unsigned size = std::min<std::uint64_t>(4, region.size - offset);
      if (lost_a_race(origin, report)) region.definedness.mark_written(offset, size);
      if (region.definedness.unwritten_at(offset, size) == 0) origin = {};
      if (origin.kind == From::none || origin.kind == From::carried) return;
      const auto [place, is_new] = places.try_emplace(
          {origin.kind, variable_of(origin), std::uint32_t{origin.line.number}}, carried.size());
      if (is_new) {
        carried.push_back(
            finding_for({origin, stored.line, Use::As::output, region.start + offset}, names));
        carried.back().kernel = ptx::plain_name(names.program.kernel_function().name);
      }
      origin = {.kind = From::carried, .where = place->second};
    });
  }

  [[nodiscard]] Finding finding_for(const Event& event, const Names& names) const {
    const sim::Origin& origin = event.origin;
    Finding finding{Kind::uninitialized, Fault::unassigned_variable, {""}};
    if (origin.kind == From::carried) {
      finding = options_.carried->at(origin.where);
    } else {
      finding.sites = {names.site(origin.line ? origin.line : event.line, origin.thread)};
    }
    if (origin.kind == From::memory) {
      finding.fault = Fault::unwritten_memory;
      finding.element = names.element(origin.where, 1);
      note_copy(origin, names, finding);
    } else if (origin.kind == From::absent_lane) {
      finding.fault = Fault::absent_lane;
      finding.details = {std::to_string(origin.where)};
    } else if (origin.kind == From::local) {
      finding.details = {names.local_element(origin.where)};
    }
    finding.uses.push_back(
        {event.as, names.line(event.line), names.element(event.output, 1).name, event.output});
    return finding;
  }

  sim::Memory& memory_;
  const Options& options_;
  FirstEvents<Event> events_;
  bool steers_address_ = false;
};

}  // namespace

std::unique_ptr<Checker> unwritten_checker(sim::Memory& memory, const Options& options) {
  return std::make_unique<UnwrittenChecker>(memory, options);
}

}  // namespace clinic::check
