#include "report/profile/profile_outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "compile/diagnostics.hpp"
#include "report/wording/speed_wording.hpp"
#include "support/text.hpp"

namespace clinic::report {
namespace {

using cost::KernelProfile;

lab::Lesson lesson_of(cost::Cause cause) {
  using enum cost::Cause;
  switch (cause) {
    case scattered: return lab::Lesson::coalescing;
    case tile_conflicts:
    case bank_conflicts: return lab::Lesson::bank_conflicts;
    case atomics:
    case contention: return lab::Lesson::contention;
    case few_threads:
    case few_warps:
    case few_blocks:
    case uneven_blocks: return lab::Lesson::idle_gpu;
    case local_memory:
    case spills: return lab::Lesson::local_memory;
    case narrow_loads:
    case small_blocks:
    case occupancy: return lab::Lesson::wide_loads;
    case launches:
    case waits:
    case transfers: return lab::Lesson::round_trips;
    case unstaged_tiles:
    case rereading:
    case shared_traffic:
    case instructions: return lab::Lesson::reuse;
    default: return lab::Lesson::none;
  }
}

// A lone kernel is the same one under any name. Of two with one name, neither is known.
const EarlierKernel* earlier_of(const ProfileResult& result, const KernelProfile& kernel) {
  const auto& earlier = result.earlier.kernels;
  if (earlier.size() == 1 && result.profile.kernels.size() == 1) return earlier.data();
  if (std::ranges::count(earlier, kernel.name, &EarlierKernel::name) != 1) return nullptr;
  return &*std::ranges::find(earlier, kernel.name, &EarlierKernel::name);
}

bool differs(double a, double b) {
  return std::abs(a - b) > 0.02 * std::max(a, b) && std::abs(a - b) > 0.05;
}

std::string gain_text(double before, double now) {
  if (!differs(before, now)) return "The same estimate as before";
  return before > now ? times_text(before / now) + " times as fast as before"
                      : times_text(now / before) + " times as slow as before";
}

std::string optional_duration(const std::optional<double>& time) {
  return time ? duration_text(*time) : "";
}

}  // namespace

const lab::Lab* lab_for(cost::Cause cause) {
  const lab::Lesson lesson = lesson_of(cause);
  if (lesson == lab::Lesson::none) return nullptr;
  const std::vector<const lab::Lab*> labs = lab::labs_that_teach({&lesson, 1});
  return labs.empty() ? nullptr : labs.front();
}

void tell_apart(std::vector<KernelProfile>& kernels) {
  constexpr std::size_t kLongest = 60;
  const auto lengthen = [&](const auto& longer_name) {
    std::map<std::string, int> uses;
    for (const KernelProfile& kernel : kernels) ++uses[kernel.name];
    for (KernelProfile& kernel : kernels) {
      if (uses[kernel.name] > 1) kernel.name = longer_name(kernel);
    }
  };
  for (const bool has_parameters : {false, true}) {
    lengthen([&](const KernelProfile& kernel) {
      std::string name = compile::demangled(kernel.symbol);
      if (name.starts_with("void ")) name.erase(0, 5);
      name = support::replaced(name, "(anonymous namespace)::", "");
      if (!has_parameters) name.resize(std::min(name.rfind('('), name.size()));
      return name.size() <= kLongest ? name : kernel.name;
    });
  }
  int number = 0;
  lengthen([&](const KernelProfile& one) { return fmt::format("{}#{}", one.name, ++number); });
}

std::vector<const KernelProfile*> kernels_by_cost(const ProfileResult& result) {
  std::vector<const KernelProfile*> kernels;
  for (const KernelProfile& kernel : result.profile.kernels) kernels.push_back(&kernel);
  std::ranges::stable_sort(kernels, std::greater(), &KernelProfile::total_microseconds);
  return kernels;
}

Table overview_of(const ProfileResult& result) {
  enum : std::size_t { kLaunches = 1, kEstimate, kBefore, kMeasured, kInAll };
  Table rows{{"kernel", "launches", "H100 estimate", "before", "measured", "in all", "bottleneck"}};
  const cost::Profile& profile = result.profile;
  const bool repeats = std::ranges::any_of(
      profile.kernels, [](const KernelProfile& kernel) { return kernel.launches > 1; });
  for (const KernelProfile* kernel : kernels_by_cost(result)) {
    const EarlierKernel* earlier = earlier_of(result, *kernel);
    rows.push_back(
        {kernel->name, repeats ? support::with_commas(kernel->launches) : "",
         duration_text(kernel->microseconds),
         earlier != nullptr ? duration_text(earlier->microseconds) : "",
         optional_duration(kernel->measured) + (kernel->measured && kernel->varies ? " first" : ""),
         repeats ? duration_text(kernel->total_microseconds()) : "",
         wording_of(cost::bottleneck_of(*kernel)).name});
  }
  const auto add_sum = [&](const char* name, const cost::Profile& part, std::string bottleneck) {
    rows.push_back({name, "", "", "", "", "", std::move(bottleneck)});
    rows.back()[repeats ? kInAll : kEstimate] = duration_text(part.microseconds());
  };
  if (const cost::Profile calls{{}, profile.host}; !calls.host.empty()) {
    add_sum("the host's calls", calls, wording_of(cost::bottleneck_of(calls)).name);
  }
  if (result.call && (rows.size() > 2 || repeats)) add_sum("the whole call", profile, "");
  if (result.measured) rows.back()[kMeasured] = duration_text(*result.measured);
  for (const std::size_t column : {kInAll, kMeasured, kBefore, kLaunches}) {
    if (std::any_of(rows.begin() + 1, rows.end(),
                    [&](const auto& row) { return !row[column].empty(); }))
      continue;
    for (auto& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return rows;
}

std::vector<std::string> facts_of(const KernelProfile& kernel) {
  const auto& [registers, local, shared, spill_stores, spill_loads] = kernel.resources;
  std::vector<std::string> facts{support::counted(registers, "register"), occupancy_text(kernel)};
  if (kernel.varies) {
    facts.insert(facts.begin(), fmt::format("means over {} that differ",
                                            support::counted(kernel.launches, "launch")));
  }
  if (kernel.counts.local_requests > 0) {
    facts.push_back(fmt::format("{} of local memory{}", support::counted(local, "byte"),
                                spill_stores == 0 ? "" : ", with spills"));
  }
  if (kernel.counts.flops > kernel.counts.memory_bytes / 20 && kernel.counts.memory_bytes > 0) {
    facts.push_back(fmt::format("{} flops a byte of its data",
                                times_text(kernel.counts.flops / kernel.counts.memory_bytes)));
  }
  return facts;
}

std::vector<Note> diagnosis_of(const ProfileResult& result, const cost::Bottleneck& bottleneck) {
  const auto [name, diagnosis, advice] = wording_of(bottleneck);
  const auto file = result.files.find(bottleneck.place().file);
  const bool names_file = !result.call && file != result.files.end() &&
                          std::filesystem::path(file->first).filename() !=
                              std::filesystem::path(result.title).filename();
  std::vector<Note> notes{
      {"why",
       names_file ? fmt::format("{} That is in {}.", diagnosis, file->second.name) : diagnosis},
      {"try", advice}};
  if (result.speed && result.speed->reaches(result.speed->rungs.back()))
    return {{"limit", diagnosis}};
  if (const lab::Lab* lab = lab_for(bottleneck.cause); lab != nullptr && lab->id != result.title) {
    notes.push_back({"see", fmt::format("lab {}: {}", lab->id, lab->title)});
  }
  return notes;
}

std::string changes_of(const ProfileResult& result, const KernelProfile& kernel) {
  const EarlierKernel* earlier = earlier_of(result, kernel);
  if (earlier == nullptr) return "";
  const std::string text = gain_text(earlier->microseconds, kernel.microseconds);
  std::vector<std::string> changes;
  const auto compare = [&](const char* what, double before, double now) {
    if (changes.size() == 3 || !differs(before, now)) return;
    changes.push_back(fmt::format("{} {} to {}", what, amount_text(before), amount_text(now)));
  };
  using cost::Tally;
  for (const auto& [what, value] : {std::pair("bank conflicts", &Tally::bank_conflicts),
                                    {"contended atomics", &Tally::contended_atomics},
                                    {"local requests", &Tally::local_requests},
                                    {"sectors", &Tally::sectors},
                                    {"global requests", &Tally::global_requests},
                                    {"shared requests", &Tally::shared_requests},
                                    {"instructions", &Tally::instructions}}) {
    compare(what, earlier->counts.*value, std::round(kernel.counts.*value));
  }
  compare("registers", static_cast<double>(earlier->registers),
          static_cast<double>(kernel.resources.registers));
  return text + (changes.empty() ? "" : ": " + support::listed(changes)) + ".";
}

std::string changes_of(const ProfileResult& result) {
  std::uint64_t before = 0;
  std::uint64_t now = 0;
  for (const EarlierKernel& kernel : result.earlier.kernels) before += kernel.launches;
  for (const KernelProfile& kernel : result.profile.kernels) now += kernel.launches;
  if (!result.call || before == 0 || (before == 1 && now == 1 && result.profile.host.empty()))
    return "";
  return fmt::format("{}, for the whole call{}.",
                     gain_text(result.earlier.microseconds, result.profile.microseconds()),
                     before == now ? "" : fmt::format(": launches {} to {}", before, now));
}

std::vector<std::string> notes_of(const ProfileResult& result) {
  std::vector<std::string> notes = result.notes;
  std::vector<std::string> guessing;
  double least = 1;
  for (const KernelProfile& kernel : result.profile.kernels) {
    least = std::min(least, kernel.simulated);
    if (kernel.reads_unknown) guessing.push_back(kernel.name);
  }
  if (least < 1) {
    notes.push_back(
        fmt::format("Blocks were sampled (down to {:.2g}%), so a rare slow one can be missed, and "
                    "the output is incomplete.",
                    100 * least));
  }
  if (!guessing.empty()) {
    notes.push_back(
        fmt::format("What was left out would have written data for {}. Costs that depend on its "
                    "values may be far off.",
                    support::listed(guessing)));
  }
  return notes;
}

}  // namespace clinic::report
