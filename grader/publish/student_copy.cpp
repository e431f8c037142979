#include "publish/student_copy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lab/handout.hpp"
#include "study/blank.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::publish {
namespace {

namespace fs = std::filesystem;
using support::display_path;
using support::UserError;

constexpr std::array kForEveryone{"meson.build",       "meson_options.txt",
                                  ".clangd",           ".gitignore",
                                  "docs/install.md",   "docs/students.md",
                                  "docs/host-code.md", "docs/profiling.md",
                                  "tools/site",        "tools/start",
                                  "tools/lib",         "tools/meson.build",
                                  "tools/workbook",    "docs/checking-programs.md"};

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

}  // namespace

lab::Workbook original() {
  if (const auto bundled = lab::Workbook::bundled()) return *bundled;
  throw UserError(
      "this program has been moved away from its labs. Use the one in a checkout's build folder, "
      "or install it with meson install.");
}

std::vector<const lab::Lab*> chosen_labs(const lab::Workbook& source,
                                         const std::vector<std::string>& names) {
  std::vector<const lab::Lab*> labs = source.labs();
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
  std::vector<std::string> left_out;
  for (const lab::Lab& lab : lab::all_labs()) {
    if (std::ranges::count(choice.labs, &lab) == 0) left_out.push_back(lab.id);
  }

  const fs::path& root = source.root();
  Files files;
  const auto copy_if = [&](const fs::path& part, const auto& wanted) {
    for (const fs::path& path : files_in(root, part)) {
      if (wanted(path)) files[path] = file_at(root / path);
    }
  };
  const auto all = [](const fs::path& /*path*/) { return true; };
  for (const char* part : kForEveryone) copy_if(part, all);
  files["README.md"] = file_at(root / "tools/workbook/README.md");
  copy_if("handouts", [&](const fs::path& path) {
    return std::ranges::none_of(left_out, [&](const std::string& id) {
      return path.filename().string().starts_with(lab::number_of(id) + '-');
    });
  });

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
    files[folder / "lab.cpp"] = file_at(root / folder / "lab.cpp");
    File starter = file_at(source.starter(*lab));
    if (choice.blank) starter.bytes = study::blank_page(*lab, starter.bytes);
    files[folder / "kernel.cu"] = files[folder / "starter.cu"] = starter;
    if (choice.solutions) copy_if(fs::path("solutions") / lab->id, all);
  }

  files["labs/chosen.txt"] = {chosen};  // labs/meson.build reads it.
  for (auto& [path, file] : files) {
    if (!choice.solutions && path.parent_path() == "handouts") {
      file.bytes = lab::without_giveaways(file.bytes);
    }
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
