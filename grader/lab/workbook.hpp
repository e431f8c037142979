// Where a workbook keeps each lab's files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compile/compiler.hpp"
#include "lab/lab.hpp"

namespace clinic::lab {

class Workbook {
 public:
  explicit Workbook(std::filesystem::path root) : root_(std::move(root)) {}

  // The one in the current folder or any above it. Throws `support::UserError` if there is none.
  static Workbook current();

  // The one that came with this program: the checkout that built it, or its installed copy.
  static std::optional<Workbook> bundled();

  // The bundled one, which has this program's source. Throws `support::UserError` if it is gone.
  static Workbook original();

  // For commands that are given their files: the current one, or else the bundled one.
  static std::optional<Workbook> find_nearest();
  static Workbook nearest();  // Throws `support::UserError` if there is neither.

  // Where a workbook that was made by a packaged program keeps that program's bin/ and lib/.
  static constexpr const char* kProgramFolder = "tools/program";

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

  // A student's copy may hold only some of the labs.
  [[nodiscard]] std::vector<const Lab*> labs() const;

  // The ids of the folders that have a lab.cpp, in order, whether this program knows them or not.
  [[nodiscard]] std::vector<std::string> lab_folders() const;

  // These need not exist: a student's copy may have no solutions.
  [[nodiscard]] std::filesystem::path kernel(const Lab& lab) const;
  [[nodiscard]] std::filesystem::path starter(const Lab& lab) const;
  [[nodiscard]] std::filesystem::path solution(const Lab& lab) const;
  [[nodiscard]] std::filesystem::path handout(const Lab& lab) const;

  // Whether kernel.cu is still the starter. It decides what is shown, and never a score.
  [[nodiscard]] bool untouched(const Lab& lab) const;

 private:
  std::filesystem::path root_;
};

// A later release may word a contract anew, and a copy of the old starter is still the starter.
bool are_alike_below_contract(std::string_view a, std::string_view b);

// Named as a person in the current folder would type it. Throws `support::UserError`.
compile::Source read_source(const std::filesystem::path& path);

}  // namespace clinic::lab
