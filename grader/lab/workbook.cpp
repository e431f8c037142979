#include "lab/workbook.hpp"

#include <algorithm>

#include "compile/source.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace clinic::lab {
namespace fs = std::filesystem;
namespace {

bool has_labs(const Workbook& workbook) {
  return !workbook.labs().empty() || !workbook.lab_folders().empty();
}

std::optional<Workbook> at_or_above(fs::path folder) {
  for (;; folder = folder.parent_path()) {
    if (Workbook workbook(folder); has_labs(workbook)) return workbook;
    if (folder == folder.root_path()) return std::nullopt;
  }
}

Workbook required(const std::optional<Workbook>& workbook) {
  if (workbook) return *workbook;
  throw support::UserError(
      "there is no workbook in this folder or above it. Change to the folder that holds labs/.");
}

}  // namespace

Workbook Workbook::current() { return required(at_or_above(fs::current_path())); }

std::optional<Workbook> Workbook::bundled() {
  const fs::path folder = support::own_program().parent_path();
  // Ninja names each source relative to the build folder.
  fs::path home = folder / __FILE__ / "../../..";
  if (folder.parent_path().string().ends_with(kProgramFolder)) home = folder / "../../..";
  for (const fs::path& root : {folder / "../share/kernel-clinic", home}) {
    if (Workbook workbook(root.lexically_normal()); has_labs(workbook)) return workbook;
  }
  return std::nullopt;
}

Workbook Workbook::original() {
  if (const auto workbook = bundled()) return *workbook;
  throw support::UserError(
      "this program has been moved away from its labs. Leave it in the folder that it was "
      "unpacked, installed or built in, and make a link to it.");
}

std::optional<Workbook> Workbook::find_nearest() {
  std::error_code removed;
  const auto here = at_or_above(fs::current_path(removed));
  return here ? here : bundled();
}

Workbook Workbook::nearest() { return required(find_nearest()); }

std::vector<std::string> Workbook::lab_folders() const {
  std::vector<std::string> ids;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(root_ / "labs", unreadable)) {
    const std::string id = entry.path().filename();
    if (is_lab_id(id) && fs::is_regular_file(entry.path() / "lab.cpp", unreadable)) {
      ids.push_back(id);
    }
  }
  std::ranges::sort(ids);
  return ids;
}

std::vector<const Lab*> Workbook::labs() const {
  std::vector<const Lab*> present;
  for (const Lab& lab : all_labs()) {
    std::error_code unreadable;
    if (fs::exists(starter(lab), unreadable)) present.push_back(&lab);
  }
  return present;
}

fs::path Workbook::kernel(const Lab& lab) const { return root_ / "labs" / lab.id / "kernel.cu"; }

fs::path Workbook::starter(const Lab& lab) const { return root_ / "labs" / lab.id / "starter.cu"; }

fs::path Workbook::solution(const Lab& lab) const {
  return root_ / "solutions" / lab.id / "kernel.cu";
}

fs::path Workbook::handout(const Lab& lab) const { return root_ / "handouts" / (lab.id + ".md"); }

bool Workbook::untouched(const Lab& lab) const {
  if (!fs::exists(kernel(lab)) || !fs::exists(starter(lab))) return false;
  return are_alike_below_contract(read_source(kernel(lab)).bytes, read_source(starter(lab)).bytes);
}

bool are_alike_below_contract(std::string_view a, std::string_view b) {
  const compile::SourceText first(a);
  const compile::SourceText second(b);
  return support::trim(std::string_view(first.text()).substr(first.opening_comment().size())) ==
         support::trim(std::string_view(second.text()).substr(second.opening_comment().size()));
}

compile::Source read_source(const fs::path& path) {
  return {.name = support::display_path(path),
          .bytes = support::read_file(path, compile::kLargestSource + 1)};
}

}  // namespace clinic::lab
