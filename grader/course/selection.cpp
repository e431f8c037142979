#include "course/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace {

// Each folder that holds a copy of the workbook: "" or "clinic/".
std::set<std::string> workbook_roots(const Layout::Placed& placed, Labs labs) {
  std::set<std::string> roots;
  for (const auto& [path, file] : placed.files) {
    if (!path.ends_with("/starter.cu") && !path.ends_with("/lab.cpp")) continue;
    const std::string folder = '/' + path.substr(0, path.rfind('/'));
    for (const lab::Lab* lab : labs) {
      const std::string ending = "/labs/" + lab->id;
      if (folder.ends_with(ending)) roots.insert(path.substr(0, folder.size() - ending.size()));
    }
  }
  return roots;
}

// `path` is within a workbook.
bool is_workbooks_own(std::string_view path, const File& file) {
  constexpr std::array<std::string_view, 5> kFolders{"grader", "solutions", "handouts", "docs",
                                                     "tools"};
  const std::vector<std::string_view> parts = support::split(path, '/');
  const std::string_view name = parts.back();
  if (name == "starter.cu" || name == "lab.cpp" || name == "README.md") return true;
  if (parts.size() > 1 &&
      (std::ranges::count(kFolders, parts[0]) > 0 || path.starts_with("build"))) {
    return true;
  }
  const bool may_be_work = file.text || support::lower_case(name).ends_with(".cu") ||
                           (parts[0] != "labs" && parts.size() > 1) || name.ends_with(".pdf");
  return file.status == Entry::Status::file && !may_be_work;
}

// The newest wins, but code comes before prose, and a definition before a call. Where the download
// tells no times apart, the likeliest to be the student's last word wins.
auto rank(const Candidate& c) {
  const bool is_twin = c.is_starter && c.path.ends_with("starter.cu");
  return std::tuple(!is_document(c.path), c.upload->time, c.file->text->recognition.defines,
                    !is_twin, c.upload->sequence, c.file->modified, !c.is_starter, c.in_place,
                    c.path.size(), std::string_view(c.path));
}

}  // namespace

bool is_copy_of(const std::filesystem::path& original, const Text& text) {
  return exists(original) &&
         lab::are_alike_below_contract(support::read_file(original), text.bytes);
}

Candidates choose_candidates(std::span<const Layout::Placed* const> uploads,
                             std::span<const std::string> ignored, Labs labs,
                             const lab::Workbook& workbook, Student& student) {
  Candidates candidates;
  std::set<std::string> unused(ignored.begin(), ignored.end());
  const auto flag = [&](Flag::Kind kind, std::string_view path, std::string_view why) {
    student.flags.push_back({kind, fmt::format("{}: {}", path, why)});
  };
  for (const Layout::Placed* placed : uploads) {
    const std::set<std::string> roots = workbook_roots(*placed, labs);
    for (const auto& [path, file] : placed->files) {
      if (file->status == Entry::Status::folder) continue;
      unused.erase(path);
      std::optional<std::string_view> in_workbook;
      for (const std::string& root : roots) {
        if (path.starts_with(root)) in_workbook = std::string_view(path).substr(root.size());
      }
      const bool climbs = file->status == Entry::Status::refused && support::contains(path, "..");
      if (file->status == Entry::Status::clutter ||
          (in_workbook && !climbs && is_workbooks_own(*in_workbook, *file))) {
        ++student.set_aside;
      } else if (std::ranges::count(ignored, path) > 0) {
        flag(Flag::Kind::overridden, path, "ignored, as the course file asks");
      } else if (file->status != Entry::Status::file) {
        flag(Flag::Kind::refused, path, file->problem);
        if (file->status == Entry::Status::unread) student.unread = path;
      } else if (is_lab_material(file->path, labs)) {
        ++student.set_aside;
        if (!in_workbook)
          flag(Flag::Kind::unrecognised, path, "the workbook's own file has that path");
      } else if (!file->text || file->text->recognition.labs.empty() ||
                 (is_document(path) && !file->text->recognition.defines)) {
        flag(Flag::Kind::unrecognised, path, "it holds no lab's kernel as plain text");
      } else {
        for (const lab::Lab* lab : file->text->recognition.labs) {
          candidates[lab->id].push_back({path, file, &placed->upload,
                                         is_copy_of(workbook.starter(*lab), *file->text),
                                         in_workbook == "labs/" + lab->id + "/kernel.cu"});
        }
      }
    }
  }
  for (const std::string& path : unused)
    flag(Flag::Kind::doubtful, path, "the course file ignores it, but there is no such file");
  for (auto& [lab, files] : candidates) std::ranges::stable_sort(files, std::greater(), rank);
  return candidates;
}

}  // namespace clinic::course
