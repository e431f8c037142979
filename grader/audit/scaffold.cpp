#include "audit/scaffold.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "lab/lab.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::audit {
namespace fs = std::filesystem;
namespace {

using support::UserError;

constexpr std::string_view kTemplateId = "00-template";
constexpr std::size_t kLongestId = 60;

bool is_well_formed(std::string_view id) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyz0123456789-";
  return id.size() > 3 && id.size() <= kLongestId && id.find_first_not_of("0123456789") == 2 &&
         id[2] == '-' && id[3] >= 'a' && id.back() != '-' &&
         id.find_first_not_of(kAllowed) == std::string_view::npos;
}

// Commands take a lab's number or its words alone, so each must be its own.
void refuse_clashes(const fs::path& labs, const std::string& id) {
  for (const fs::directory_entry& entry : fs::directory_iterator(labs)) {
    const std::string other = entry.path().filename();
    if (!is_well_formed(other)) continue;
    const bool same_number = lab::number_of(other) == lab::number_of(id);
    if (!same_number && other.substr(2) != id.substr(2)) continue;
    throw UserError(fmt::format("labs/{} has that {} already. Choose another.", other,
                                same_number ? "number" : "name"));
  }
}

// In order, among the lines of `lab_ids`.
std::string with_id_listed(std::string list, const std::string& id) {
  constexpr std::string_view kOpening = "lab_ids = [\n";
  const std::size_t opening = list.find(kOpening);
  const std::size_t end = list.find("\n]", opening);
  if (end == std::string::npos) {
    throw UserError("labs/meson.build has no list lab_ids, with one lab on each line. Restore it.");
  }
  const std::string line = fmt::format("  '{}',\n", id);
  std::size_t at = opening + kOpening.size();
  while (at < end && list.compare(at, line.size(), line) < 0) at = list.find('\n', at) + 1;
  return list.compare(at, line.size(), line) == 0 ? list : list.insert(at, line);
}

}  // namespace

std::vector<fs::path> scaffold(const fs::path& checkout, const std::string& id) {
  if (!is_well_formed(id)) {
    throw UserError(fmt::format(
        "'{}' cannot be a lab's id. Give two digits and then lower-case words, joined by dashes "
        "and at most {} characters in all, as in 42-my-bug.",
        id, kLongestId));
  }
  const fs::path model = checkout / "tools/lab-template";
  const fs::path list = checkout / "labs/meson.build";
  if (!fs::exists(model) || !fs::exists(list)) {
    throw UserError(
        "a lab is built into the program, so writing one needs a source checkout. This workbook "
        "lacks tools/lab-template or labs/meson.build.");
  }
  refuse_clashes(checkout / "labs", id);
  const std::string new_list = with_id_listed(support::read_file(list), id);

  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(model)) {
    if (!entry.is_regular_file()) continue;
    const std::string name = entry.path().lexically_relative(model);
    files[checkout / support::replaced(name, kTemplateId, id)] =
        support::replaced(support::read_file(entry.path()), kTemplateId, id);
  }
  files[checkout / "labs" / id / "kernel.cu"] = files[checkout / "labs" / id / "starter.cu"];

  std::vector<fs::path> made;
  for (const auto& [path, bytes] : files) {
    if (fs::exists(path)) {
      throw UserError(fmt::format("{} is in the way. Move it, or choose another id.",
                                  support::display_path(path)));
    }
    made.push_back(path);
  }
  for (const auto& [path, bytes] : files) support::write_file(path, bytes);
  support::write_file(list, new_list);
  return made;
}

}  // namespace clinic::audit
