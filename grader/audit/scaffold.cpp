#include "audit/scaffold.hpp"

#include <fmt/core.h>

#include <map>

#include "lab/workbook.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::audit {
namespace fs = std::filesystem;
namespace {

using support::UserError;

constexpr std::string_view kTemplateId = "00-template";

// Commands take a lab's number or its words alone, so each must be its own.
void refuse_clashes(const fs::path& workbook, const std::string& id) {
  std::vector<std::string> taken = lab::Workbook(workbook).lab_folders();
  for (const lab::Lab& lab : lab::all_labs()) taken.push_back(lab.id);
  for (const std::string& other : taken) {
    const bool same_number = lab::number_of(other) == lab::number_of(id);
    if (!same_number && other.substr(2) != id.substr(2)) continue;
    throw UserError(fmt::format("the lab {} has that {} already. Choose another.", other,
                                same_number ? "number" : "name"));
  }
}

}  // namespace

std::vector<fs::path> scaffold(const fs::path& original, const fs::path& workbook,
                               const std::string& id) {
  if (!lab::is_lab_id(id)) {
    throw UserError(fmt::format(
        "'{}' cannot be a lab's id. Give two digits and then lower-case words, joined by dashes "
        "and at most {} characters in all, as in 42-my-bug.",
        id, lab::kLongestLabId));
  }
  const fs::path model = original / "tools/lab-template";
  if (!fs::exists(model)) {
    throw UserError(
        "this program came with a workbook that has no solutions, and so no template for a lab. "
        "Use the clinic that made that workbook.");
  }
  refuse_clashes(workbook, id);

  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(model)) {
    if (!entry.is_regular_file()) continue;
    const std::string name = entry.path().lexically_relative(model);
    files[workbook / support::replaced(name, kTemplateId, id)] =
        support::replaced(support::read_file(entry.path()), kTemplateId, id);
  }
  files[workbook / "labs" / id / "kernel.cu"] = files[workbook / "labs" / id / "starter.cu"];

  std::vector<fs::path> made;
  for (const auto& [path, bytes] : files) {
    if (fs::exists(path)) {
      throw UserError(fmt::format("{} is in the way. Move it, or choose another id.",
                                  support::display_path(path)));
    }
    made.push_back(path);
  }
  for (const auto& [path, bytes] : files) support::write_file(path, bytes);
  // Meson looks for labs again when this file is newer than its build folder.
  std::error_code absent;
  fs::last_write_time(workbook / "labs/meson.build", fs::file_time_type::clock::now(), absent);
  return made;
}

}  // namespace clinic::audit
