#include "lab/lab.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lab/own_labs.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clinic::lab {
namespace {

std::vector<Lab>& registry() {
  static std::vector<Lab> labs;
  return labs;
}

std::string words_of(const std::string& id) { return id.substr(id.find('-') + 1); }

}  // namespace

Registration::Registration(Lab lab) noexcept {
  const auto place = std::ranges::upper_bound(registry(), lab.id, {}, &Lab::id);
  registry().insert(place, std::move(lab));
}

const std::vector<Lab>& all_labs() { return registry(); }

std::vector<Lab> labs_registered_by(const std::function<void()>& action) {
  std::vector<Lab> known = std::exchange(registry(), {});
  action();
  return std::exchange(registry(), std::move(known));
}

std::vector<MissingLab>& missing_labs() {
  static std::vector<MissingLab> labs;
  return labs;
}

void require_every_lab() {
  if (!missing_labs().empty()) throw support::UserError(missing_labs().front().problem);
}

bool is_lab_id(std::string_view text) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyz0123456789-";
  return text.size() > 3 && text.size() <= kLongestLabId &&
         text.find_first_not_of("0123456789") == 2 && text[2] == '-' && text[3] >= 'a' &&
         text.back() != '-' && text.find_first_not_of(kAllowed) == std::string_view::npos;
}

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

  const auto is_meant = [&](const std::string& id) {
    const std::string number = number_of(id);
    return typed == id || typed == number || "0" + typed == number || typed == words_of(id);
  };
  for (const auto& [id, problem] : missing_labs()) {
    if (is_meant(id)) throw support::UserError(problem);
  }

  const Lab* meant = nullptr;
  std::vector<std::string> spellings;
  for (const Lab& lab : all_labs()) {
    // A later release may ship a lab with the number that an instructor has taken.
    if (is_meant(lab.id) && (meant == nullptr || find_own_lab(lab.id) != nullptr)) meant = &lab;
    spellings.push_back(lab.id);
    spellings.push_back(words_of(lab.id));
  }
  if (meant != nullptr) return *meant;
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
