#include "lab/workbook.hpp"

#include "compile/source.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::lab {
namespace fs = std::filesystem;
namespace {

std::optional<Workbook> at_or_above(fs::path folder) {
  for (;; folder = folder.parent_path()) {
    if (Workbook workbook(folder); !workbook.labs().empty()) return workbook;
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
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  // Ninja names each source relative to the build folder.
  const fs::path checkout = folder / __FILE__ / "../../..";
  for (const fs::path& root : {folder / "../share/kernel-clinic", checkout}) {
    if (Workbook workbook(root.lexically_normal()); !workbook.labs().empty()) return workbook;
  }
  return std::nullopt;
}

Workbook Workbook::nearest() {
  const auto here = at_or_above(fs::current_path());
  return required(here ? here : bundled());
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
