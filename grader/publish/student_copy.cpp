#include "publish/student_copy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "lab/handout.hpp"
#include "lab/own_labs.hpp"
#include "study/blank.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace clinic::publish {
namespace {

namespace fs = std::filesystem;
using support::display_path;
using support::UserError;

constexpr std::array kForEveryone{
    "meson.build", "meson_options.txt", ".clangd",        ".gitignore",       "tools/site",
    "tools/start", "tools/lib",         "tools/workbook", "tools/gradescope", "tools/meson.build"};
constexpr std::array kStudentsPages{"checking-programs", "commands",  "host-code", "install",
                                    "profiling",         "simulator", "students",  "tracing"};

// Every file at or under `part`, relative to `root`.
std::vector<fs::path> files_in(const fs::path& root, const fs::path& part) {
  if (fs::is_regular_file(root / part)) return {part};
  std::vector<fs::path> paths;
  if (!fs::is_directory(root / part)) return paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / part)) {
    const std::string name = entry.path().filename();
    const bool is_an_editors = name.starts_with('.') || name.ends_with('~');
    if (entry.is_regular_file() && !is_an_editors) {
      paths.push_back(entry.path().lexically_relative(root));
    }
  }
  return paths;
}

// The grader's tests are full of right kernels.
bool is_for_tests(const fs::path& path) {
  constexpr std::array kFixtures{".csv", ".cu", ".cuh", ".ptx", ".txt"};
  return path.stem().string().ends_with("_test") ||
         std::ranges::count(kFixtures, path.extension()) > 0;
}

File file_at(const fs::path& path) {
  const fs::perms permissions = fs::status(path).permissions();
  return {support::read_file(path), (permissions & fs::perms::owner_exec) != fs::perms::none};
}

void require_room(const fs::path& folder, const Files& files) {
  if (!fs::exists(fs::symlink_status(folder))) return;
  if (!fs::is_directory(folder)) {
    throw UserError(fmt::format("{} is a file. Name a new folder.", display_path(folder)));
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with('.') && !files.contains(name)) continue;
    throw UserError(
        fmt::format("{} already holds {}, so nothing was written. Name a new or an empty folder.",
                    display_path(folder), name.string()));
  }
}

// The workbook that has the lab's files.
lab::Workbook home_of(const lab::Lab& lab, const lab::Workbook& source) {
  const lab::OwnLab* own = lab::find_own_lab(lab.id);
  return own == nullptr ? source : lab::Workbook(own->workbook);
}

// Of the lab that a handout or a figure belongs to. Empty for one that belongs to all.
std::string lab_number_of(const fs::path& handout) {
  const std::string number = lab::number_of(handout.filename().string());
  return number.size() == 2 && support::is_digits(number) ? number : "";
}

// A link to a page that the workbook lacks becomes its text.
void unlink_absent_pages(const fs::path& page, Files& files) {
  std::string& text = files.at(page).bytes;
  for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos; ++at) {
    const std::size_t open = text.rfind('[', at);
    const std::size_t close = text.find(')', at);
    if (open == std::string::npos || close == std::string::npos) continue;
    const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
    if (!target.ends_with(".md") || support::contains(target, "://") ||
        files.contains((page.parent_path() / target).lexically_normal())) {
      continue;
    }
    text.erase(at, close + 1 - at).erase(open, 1);
    at = open;
  }
}

void add_packaged_program(Files& files) {
  const fs::path package = support::own_program().parent_path().parent_path();
  for (const char* part : {"bin/clinic", "bin/clinic-avx2", "lib/kernel-clinic"}) {
    for (const fs::path& path : files_in(package, part)) {
      files[lab::Workbook::kProgramFolder / path] = file_at(package / path);
    }
  }
}

}  // namespace

std::vector<const lab::Lab*> chosen_labs(const lab::Workbook& source,
                                         const std::vector<std::string>& names) {
  if (names.empty()) lab::require_every_lab();
  std::vector<const lab::Lab*> labs;
  for (const lab::Lab& lab : lab::all_labs()) {
    if (fs::exists(home_of(lab, source).starter(lab))) labs.push_back(&lab);
  }
  if (names.empty()) return labs;
  std::vector<const lab::Lab*> named;
  for (const std::string& list : names) {
    for (const std::string_view name : support::split(list, ',')) {
      named.push_back(&lab::find_lab(support::trim(name)));
      if (std::ranges::count(labs, named.back()) > 0) continue;
      throw UserError(fmt::format("the workbook in {} does not hold {}. Choose among its labs.",
                                  display_path(source.root()), named.back()->id));
    }
  }
  std::erase_if(labs, [&](const lab::Lab* lab) { return std::ranges::count(named, lab) == 0; });
  return labs;
}

Files student_copy(const lab::Workbook& source, const Choice& choice) {
  const fs::path& root = source.root();
  Files files;
  const auto copy_from = [&](const fs::path& from, const fs::path& part, const auto& wanted) {
    for (const fs::path& path : files_in(from, part)) {
      if (wanted(path)) files[path] = file_at(from / path);
    }
  };
  const auto copy_if = std::bind_front(copy_from, root);
  const auto all = [](const fs::path& /*path*/) { return true; };
  for (const char* part : kForEveryone) copy_if(part, all);
  for (const char* page : kStudentsPages) copy_if(fmt::format("docs/{}.md", page), all);
  files["README.md"] = file_at(root / "tools/workbook/README.md");
  copy_if("handouts", [](const fs::path& path) { return lab_number_of(path).empty(); });
  if (support::is_packaged) add_packaged_program(files);
  // That program's `new-lab` needs these, and the template has a solution.
  if (support::is_packaged && choice.solutions) {
    for (const char* part : {"tools/lab-template", "docs/writing-a-lab.md"}) copy_if(part, all);
  }

  copy_if("grader", [&](const fs::path& path) {
    const fs::path module = *std::next(path.begin());
    return !is_for_tests(path) && module != "audit" &&
           (module != "course" || choice.reads_submissions);
  });
  copy_if("labs",
          [](const fs::path& path) { return path.parent_path() == "labs" && !is_for_tests(path); });

  std::string chosen;
  for (const lab::Lab* lab : choice.labs) {
    chosen += lab->id + '\n';
    const fs::path folder = fs::path("labs") / lab->id;
    const lab::Workbook home = home_of(*lab, source);
    files[folder / "lab.cpp"] = file_at(home.root() / folder / "lab.cpp");
    File starter = file_at(home.starter(*lab));
    if (choice.blank) starter.bytes = study::blank_page(*lab, starter.bytes);
    files[folder / "kernel.cu"] = files[folder / "starter.cu"] = starter;
    copy_from(home.root(), "handouts",
              [&](const fs::path& path) { return lab_number_of(path) == lab::number_of(lab->id); });
    if (choice.solutions) copy_from(home.root(), fs::path("solutions") / lab->id, all);
  }

  files["labs/chosen.txt"] = {chosen};  // labs/meson.build reads it.
  for (auto& [path, file] : files) {
    if (!choice.solutions && path.parent_path() == "handouts") {
      file.bytes = lab::without_giveaways(file.bytes);
    }
    // Those in tools/ are copied elsewhere before they are read.
    if (path.extension() == ".md" && *path.begin() != "tools") unlink_absent_pages(path, files);
  }
  return files;
}

void write_new_folder(const fs::path& folder, const Files& files) {
  constexpr auto kExecute = fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
  require_room(folder, files);
  const bool existed = fs::exists(folder);
  try {
    for (const auto& [path, file] : files) {
      support::write_file(folder / path, file.bytes);
      if (file.executable) fs::permissions(folder / path, kExecute, fs::perm_options::add);
    }
  } catch (...) {
    std::error_code ignored;
    for (const auto& [path, file] : files) fs::remove_all(folder / *path.begin(), ignored);
    if (!existed) fs::remove(folder, ignored);
    throw;
  }
}

}  // namespace clinic::publish
