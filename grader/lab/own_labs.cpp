#include "lab/own_labs.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <fstream>

#include "compile/cache.hpp"
#include "compile/toolkit.hpp"
#include "lab/trust.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace clinic::lab {
namespace fs = std::filesystem;
namespace {

using support::UserError;

std::vector<OwnLab>& loaded_labs() {
  static std::vector<OwnLab> labs;
  return labs;
}

fs::path source_file(const OwnLab& lab) {
  return fs::path(lab.workbook) / "labs" / lab.id / "lab.cpp";
}

// The compiler gets a copy, alone in a folder, so that the source is all that the library is of.
std::string compiled(const OwnLab& lab) {
  constexpr std::size_t kLongestLog = 4000;
  const std::string name = support::display_path(source_file(lab));
  const fs::path compiler = compile::find_host_compiler();
  if (compiler.empty()) {
    throw UserError(fmt::format("{} cannot be built: {}", name, compile::kNoHostCompiler));
  }
  const support::TemporaryFolder folder;
  const fs::path copy = folder.path() / "lab.cpp";
  const fs::path library = folder.path() / "lab.so";
  const std::string_view text(lab.source);
  support::write_file(copy, fmt::format("#line 1 \"labs/{}/lab.cpp\"\n{}", lab.id,
                                        text.substr(text.starts_with("\uFEFF") ? 3 : 0)));
  // An oracle must round as it would in a lab that is built in.
  const support::Finished build =
      support::run({{compiler, "-std=c++20", "-O1", "-ffp-contract=off", "-fPIC", "-shared", "-s",
                     "-I", Workbook::original().root() / "grader", copy, "-o", library}});
  if (build.status == 0) return support::read_file(library);
  throw UserError(fmt::format("{} does not build. Mend it, or move its folder out of labs/.\n{}",
                              name, support::trim(build.out.substr(0, kLongestLog))));
}

// Only a trusted workbook's source gets into the cache, so what is there may serve any other.
std::string library_of(const OwnLab& lab) {
  static const std::size_t program = std::hash<std::string>()(support::own_program_bytes());
  const compile::CacheEntry kept(fmt::format("{}\n{}", program, lab.source),
                                 compile::users_cache("labs"));
  std::string library;
  try {
    library = kept.read().value_or("");
  } catch (const std::exception&) {  // A cache that cannot be used costs only time.
  }
  if (!library.empty()) return library;
  if (!is_trusted(Workbook(lab.workbook))) {
    throw UserError(fmt::format(
        "{} is a program that would run as you, and this workbook was not made here. If it is a "
        "student's, grade its files from your own workbook. If it is yours or your instructor's, "
        "run tools/start or the command trust.",
        support::display_path(source_file(lab))));
  }
  library = compiled(lab);
  try {
    kept.write(library);
  } catch (const UserError&) {
  }
  return library;
}

}  // namespace

void load(const OwnLab& lab) {
  // From memory, since a home or /tmp may forbid running code. The descriptor stays open, or the
  // next library would have the same name and be taken for this one.
  const std::string file = fmt::format(
      "/proc/self/fd/{}", support::checked(::memfd_create("lab", MFD_CLOEXEC), "memfd"));
  std::ofstream(file, std::ios::binary) << lab.library;
  const std::string name = support::display_path(source_file(lab));
  void* handle = nullptr;
  std::vector<Lab> registered =
      labs_registered_by([&] { handle = ::dlopen(file.c_str(), RTLD_NOW); });
  if (handle == nullptr) {
    throw UserError(fmt::format(
        "{} builds, but cannot be loaded: {}. It may use only lab/author.hpp and the standard "
        "library.",
        name, support::replaced(::dlerror(), file + ": ", "")));
  }
  if (registered.size() != 1 || registered[0].id != lab.id || registered[0].cases == nullptr) {
    throw UserError(fmt::format(
        "{} must define one Registration, with its .cases and with .id = \"{}\".", name, lab.id));
  }
  const Registration added(std::move(registered[0]));
  loaded_labs().push_back(lab);
}

void load_own_labs(const Workbook& workbook) {
  std::vector<OwnLab> labs;
  for (const std::string& id : workbook.lab_folders()) {
    if (std::ranges::count(all_labs(), id, &Lab::id) == 0) labs.push_back({id, workbook.root()});
  }
  if (labs.empty()) return;
  std::vector<std::string> problems(labs.size());
  const auto attempt = [&](std::size_t i, const auto& step) {
    try {
      if (problems[i].empty()) step(labs[i]);
    } catch (const std::exception& error) {
      problems[i] = error.what();
    }
  };
  support::parallel_for(labs.size(), support::usable_cores(), [&](std::size_t i) {
    attempt(i, [](OwnLab& lab) {
      lab.source = support::read_file(source_file(lab));
      lab.library = library_of(lab);
    });
  });
  for (std::size_t i = 0; i < labs.size(); ++i) {
    attempt(i, load);
    if (!problems[i].empty()) missing_labs().push_back({labs[i].id, problems[i]});
  }
}

const std::vector<OwnLab>& own_labs() { return loaded_labs(); }

const OwnLab* find_own_lab(std::string_view id) {
  const auto found = std::ranges::find(own_labs(), id, &OwnLab::id);
  return found == own_labs().end() ? nullptr : &*found;
}

}  // namespace clinic::lab
