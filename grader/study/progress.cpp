#include "study/progress.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "study/blank.hpp"
#include "study/restart.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace clinic::study {
namespace {
namespace fs = std::filesystem;

constexpr int kSchema = 1;

// Null if there is none to be had.
Json load(const fs::path& path) {
  try {
    Json record = Json::parse(support::read_file(path), nullptr, /*allow_exceptions=*/false);
    return record.is_object() ? record : Json();
  } catch (const support::UserError&) {
    return {};
  }
}

Json understood(const fs::path& path) {
  Json record = load(path);
  return record["schema"] == kSchema ? record : Json();
}

void store(const fs::path& path, Json record) {
  record["schema"] = kSchema;
  Json before = load(path);
  if (before == record) return;
  if (before["schema"].is_number() && before["schema"] > kSchema) {
    throw support::UserError(fmt::format(
        "{} was written by a newer release. Use that release, or remove the file to start afresh.",
        support::display_path(path)));
  }
  support::write_file(path, record.dump(2) + "\n");
  // The folder hides itself, whatever repository the workbook has been put into.
  const fs::path ignore = path.parent_path() / ".gitignore";
  if (!fs::exists(ignore)) support::write_file(ignore, "*\n");
}

}  // namespace

fs::path Progress::file(const lab::Lab& lab, std::string_view what) const {
  return workbook_.root() / ".progress" / fmt::format("{}.{}.json", lab.id, what);
}

bool Progress::began_blank(const lab::Lab& lab) const {
  const Json noted = understood(file(lab, "blank"))["from_blank"];
  if (noted.is_boolean()) return noted;
  return fs::exists(workbook_.starter(lab)) &&
         is_blank(lab, lab::read_source(workbook_.starter(lab)).bytes);
}

bool Progress::is_copied(const lab::Lab& lab, std::string_view source) const {
  if (is_blank(lab, source)) return false;
  std::vector<fs::path> originals = saved_copies(workbook_.kernel(lab));
  originals.insert(originals.end(), {workbook_.starter(lab), workbook_.solution(lab)});
  return std::ranges::any_of(originals, [&](const fs::path& path) {
    return fs::is_regular_file(path) &&
           lab::are_alike_below_contract(source, lab::read_source(path).bytes);
  });
}

Standing Progress::standing(const lab::Lab& lab) const {
  Json record = understood(file(lab, "grade"));
  Standing standing{.ever_passed = record["ever_passed"] == true,
                    .passed_from_blank = understood(file(lab, "blank"))["passed"] == true};
  if (record["score"].is_number_integer()) standing.score = record["score"].get<int>();
  if (!fs::exists(workbook_.kernel(lab))) {
    standing.stage = Stage::missing;
    return standing;
  }
  const std::string source = lab::read_source(workbook_.kernel(lab)).bytes;
  standing.from_blank = began_blank(lab) && !is_copied(lab, source);
  if (!workbook_.untouched(lab) && !is_blank(lab, source)) {
    standing.stage = record["source"] != support::printable(source) ? Stage::edited
                     : record["verdict"] == "pass"                  ? Stage::passed
                                                                    : Stage::failing;
  }
  return standing;
}

void Progress::record(const lab::Lab& lab, const grade::Result& result,
                      std::string_view source) const {
  if (!result.score) return;
  const fs::path path = file(lab, "grade");
  const bool passed = result.verdict == grade::Verdict::pass;
  try {
    if (passed || !workbook_.untouched(lab)) {  // A failing starter is no news.
      store(path, {{"verdict", grade::name_of(result.verdict)},
                   {"score", *result.score},
                   {"ever_passed", passed || understood(path)["ever_passed"] == true},
                   {"source", support::printable(source)}});
    }
    if (!began_blank(lab)) return;
    if (is_copied(lab, source)) {
      set_from_blank(lab, false);
    } else if (passed) {
      store(file(lab, "blank"), {{"from_blank", true}, {"passed", true}});
    }
  } catch (const support::UserError&) {
    return;
  }
}

void Progress::set_from_blank(const lab::Lab& lab, bool from_blank) const {
  if (from_blank == began_blank(lab)) return;
  const fs::path path = file(lab, "blank");
  store(path, {{"from_blank", from_blank}, {"passed", understood(path)["passed"] == true}});
}

std::size_t Progress::hints_seen(const lab::Lab& lab) const {
  const Json seen = understood(file(lab, "hints"))["seen"];
  return seen.is_number_unsigned() ? seen.get<std::size_t>() : 0;
}

void Progress::set_hints_seen(const lab::Lab& lab, std::size_t count) const {
  if (count != hints_seen(lab)) store(file(lab, "hints"), {{"seen", count}});
}

const lab::Lab* Progress::last_edited() const {
  const lab::Lab* last = nullptr;
  auto last_time = fs::file_time_type::min();
  for (const lab::Lab* lab : workbook_.labs()) {
    std::error_code missing;
    const auto time = fs::last_write_time(workbook_.kernel(*lab), missing);
    if (missing || time <= last_time || workbook_.untouched(*lab)) continue;
    last = lab;
    last_time = time;
  }
  return last;
}

const lab::Lab* Progress::next_after(const lab::Lab& lab) const {
  std::vector<const lab::Lab*> labs = workbook_.labs();
  std::erase(labs, &lab);
  std::rotate(labs.begin(), std::ranges::upper_bound(labs, lab.id, {}, &lab::Lab::id), labs.end());
  const auto next = std::ranges::find_if(
      labs, [&](const lab::Lab* other) { return standing(*other).stage != Stage::passed; });
  return next == labs.end() ? nullptr : *next;
}

bool Progress::all_passed() const {
  return std::ranges::all_of(
      workbook_.labs(), [&](const lab::Lab* lab) { return standing(*lab).stage == Stage::passed; });
}

const lab::Lab& Progress::current() const {
  const lab::Lab* last = last_edited();
  if (last == nullptr) return *workbook_.labs().front();
  const lab::Lab* next = standing(*last).stage == Stage::passed ? next_after(*last) : nullptr;
  return next != nullptr ? *next : *last;
}

}  // namespace clinic::study
