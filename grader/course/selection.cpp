#include "course/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "course/ignoring.hpp"
#include "study/blank.hpp"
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
  const bool may_be_work = file.text != nullptr || support::lower_case(name).ends_with(".cu") ||
                           (parts[0] != "labs" && parts.size() > 1) || name.ends_with(".pdf");
  return file.status == Entry::Status::file && !may_be_work;
}

// The newest attempt wins, but code comes before prose. Within an attempt a definition comes before
// a call, and then the likeliest to be the student's last word.
auto rank(const Candidate& c) {
  const std::string name = support::lower_case(std::filesystem::path(c.path).filename().string());
  return std::tuple(!is_document(c.path), c.attempt(), c.file->text->recognition.defines,
                    c.in_place, !c.is_starter, name.starts_with("kernel"), c.upload->sequence,
                    c.file->modified, c.path.size(), std::string_view(c.path));
}

std::vector<Candidate> files_of(std::span<const Layout::Placed* const> uploads, Labs labs,
                                Student& student) {
  std::vector<Candidate> files;
  std::map<std::string, int> with_name;
  for (const Layout::Placed* placed : uploads) {
    student.set_aside += std::ranges::count_if(placed->files, [](const auto& entry) {
      return entry.second->status != Entry::Status::folder;
    });
    for (Candidate& file : own_files(*placed, labs)) {
      --student.set_aside;
      for (const std::string& name : std::set{file.path, file.full_name()}) ++with_name[name];
      files.push_back(std::move(file));
    }
  }
  for (Candidate& file : files) {
    file.name = with_name[file.path] == 1          ? file.path
                : with_name[file.full_name()] == 1 ? file.full_name()
                                                   : file.exact_name();
  }
  return files;
}

// Why it cannot be graded for any lab, if it cannot.
std::optional<Flag> flag_of(const Candidate& candidate, Labs labs) {
  const File& file = *candidate.file;
  const auto flag = [&](Flag::Kind kind, std::string_view why, const char* remedy) {
    return Flag{kind, fmt::format("{}: {}", candidate.name, why), remedy};
  };
  if (file.status != Entry::Status::file) {
    return flag(Flag::Kind::refused, file.problem,
                "If it holds work, ask for the .cu files themselves and add them to the download.");
  }
  if (!file.text) {
    return flag(Flag::Kind::unrecognised,
                is_lab_material(file.path, labs) ? "the workbook's own file has that path"
                                                 : "it holds no lab's kernel as plain text",
                "Nothing needs doing, unless it holds work.");
  }
  const Recognition& recognition = file.text->recognition;
  const bool is_prose = is_document(candidate.path) && !recognition.defines;
  if (!is_backup(candidate.path) && !recognition.labs.empty() && !is_prose) return std::nullopt;
  Flag unused = flag(Flag::Kind::unrecognised,
                     is_backup(candidate.path) ? "it is a copy that clinic reset kept"
                                               : why_unrecognised(candidate.path, file.text->bytes),
                     kHowToMend);
  unused.is_guess = true;  // unless every lab turns out to have its file
  return unused;
}

}  // namespace

std::string Candidate::full_name() const {
  if (upload->name.empty()) return upload->entry + (path.empty() ? "" : "/") + path;
  return upload->entry + path.substr(std::min(upload->name.size(), path.size()));
}

std::string Candidate::exact_name() const {
  return file->text ? full_name() + '@' + file->text->hash.substr(0, 8) : full_name();
}

std::tuple<std::uint64_t, std::time_t, int> Candidate::attempt() const {
  const bool is_present = upload->download == 0;
  return {upload->attempt,
          upload->time.value_or(is_present ? std::numeric_limits<std::time_t>::max() : 0),
          is_present ? std::numeric_limits<int>::max() : upload->download};
}

std::vector<Candidate> own_files(const Layout::Placed& placed, Labs labs) {
  const std::set<std::string> roots = workbook_roots(placed, labs);
  std::vector<Candidate> files;
  for (const auto& [path, file] : placed.files) {
    if (file->status == Entry::Status::folder || file->status == Entry::Status::clutter) continue;
    std::optional<std::string_view> in_workbook;
    for (const std::string& root : roots) {
      if (path.starts_with(root)) in_workbook = std::string_view(path).substr(root.size());
    }
    const bool climbs = file->status == Entry::Status::refused && support::contains(path, "..");
    if (in_workbook && !climbs &&
        (is_workbooks_own(*in_workbook, *file) || is_lab_material(file->path, labs))) {
      continue;
    }
    files.push_back({path, file, &placed.upload});
  }
  return files;
}

Candidates choose_candidates(std::span<const Layout::Placed* const> uploads,
                             std::span<const std::string> ignored, Labs labs,
                             const lab::Workbook& workbook, Student& student) {
  std::vector<Candidate> files = files_of(uploads, labs, student);
  remove_ignored(files, ignored, student.flags);
  Candidates candidates;
  std::map<std::size_t, const Candidate*> unusable;  // code that is no lab's, by its flag
  for (Candidate& file : files) {
    if (auto flag = flag_of(file, labs)) {
      if (flag->is_guess && !is_backup(file.path)) unusable[student.flags.size()] = &file;
      student.flags.push_back(std::move(*flag));
      if (file.file->status == Entry::Status::unread) student.unread = file.path;
      continue;
    }
    for (const lab::Lab* lab : file.file->text->recognition.labs) {
      file.is_starter = lab::are_alike_below_contract(support::read_file(workbook.starter(*lab)),
                                                      file.file->text->bytes) ||
                        study::is_blank(*lab, file.file->text->bytes);
      file.in_place = ('/' + file.path).ends_with('/' + lab->id + "/kernel.cu");
      candidates[lab->id].push_back(file);
    }
  }
  for (auto& [lab, ranked] : candidates) {
    std::ranges::stable_sort(ranked, std::greater(), rank);
    for (const auto& [flag, file] : unusable) {
      if (file->attempt() > ranked.front().attempt()) student.flags[flag].lab = lab;
    }
  }
  return candidates;
}

}  // namespace clinic::course
