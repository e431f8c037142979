#include "lab/lab.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clinic::lab {
namespace {

std::vector<Lab>& registry() {
  static std::vector<Lab> labs;
  return labs;
}

std::string words_of(const Lab& lab) { return lab.id.substr(lab.id.find('-') + 1); }

}  // namespace

Registration::Registration(Lab lab) noexcept {
  const auto place = std::ranges::upper_bound(registry(), lab.id, {}, &Lab::id);
  registry().insert(place, std::move(lab));
}

const std::vector<Lab>& all_labs() { return registry(); }

std::vector<const Lab*> labs_that_teach(std::span<const Lesson> lessons) {
  std::vector<const Lab*> labs;
  for (const Lesson lesson : lessons) {
    const auto found = std::ranges::find(all_labs(), lesson, &Lab::teaches);
    if (found != all_labs().end()) labs.push_back(&*found);
  }
  return labs;
}

std::string number_of(std::string_view id) { return std::string(id.substr(0, id.find('-'))); }

const Lab& find_lab(std::string_view name) {
  // Tab completion gives "labs/NN-name/".
  std::string typed = support::lower_case(name.substr(name.starts_with("labs/") ? 5 : 0));
  if (typed.ends_with('/')) typed.pop_back();

  std::vector<std::string> spellings;
  for (const Lab& lab : all_labs()) {
    const std::string number = number_of(lab.id);
    if (typed == lab.id || typed == number || "0" + typed == number || typed == words_of(lab)) {
      return lab;
    }
    spellings.push_back(lab.id);
    spellings.push_back(words_of(lab));
  }
  if (const auto near = support::nearest(typed, spellings)) {
    throw support::UserError(
        fmt::format("there is no lab '{}'. Did you mean {}?", name, find_lab(*near).id));
  }
  std::vector<std::string> ids;
  for (const Lab& lab : all_labs()) ids.push_back(lab.id);
  throw support::UserError(
      fmt::format("there is no lab '{}'. The labs are {}.", name, support::listed(ids)));
}

}  // namespace clinic::lab
