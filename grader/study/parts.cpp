#include "study/parts.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace clinic::study {
namespace {

Json read_ranges(const std::filesystem::path& file) {
  const auto damaged = [&](std::string_view cause) {
    return support::UserError(fmt::format(
        "{} {}. Mend it, or remove it to list the labs without parts. A part is written as "
        R"({{"first": 1, "last": 5, "title": "Basics"}}.)",
        support::display_path(file), cause));
  };
  Json ranges = Json::parse(support::read_file(file), nullptr, /*allow_exceptions=*/false);
  if (!ranges.is_array()) throw damaged("is not a JSON list");
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    Json& range = ranges[i];
    if (!range.is_object() || !range["title"].is_string() || !range["first"].is_number() ||
        !range["last"].is_number() || range["first"] > range["last"]) {
      throw damaged(fmt::format("has no title or no range of labs for part {}", i + 1));
    }
  }
  return ranges;
}

std::string title_for(const lab::Lab& lab, const Json& ranges) {
  const int number = support::leading_number(lab.id);
  for (const Json& range : ranges) {
    if (range["first"] <= number && range["last"] >= number) return range["title"];
  }
  return "More labs";
}

}  // namespace

std::vector<Part> parts_of(const lab::Workbook& workbook) {
  const std::filesystem::path file = workbook.root() / "labs/parts.json";
  if (!exists(file)) return {{.labs = workbook.labs()}};
  const Json ranges = read_ranges(file);
  std::vector<Part> parts;
  for (const lab::Lab* lab : workbook.labs()) {
    const std::string title = title_for(*lab, ranges);
    if (parts.empty() || parts.back().title != title) parts.push_back({.title = title});
    parts.back().labs.push_back(lab);
  }
  return parts;
}

}  // namespace clinic::study
