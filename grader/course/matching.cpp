#include "course/matching.hpp"

#include <set>
#include "support/text.hpp"

namespace clinic::course {
namespace {

using Places = std::vector<std::size_t>;

class Index {
 public:
  void add(const std::string& key, std::size_t place) {
    if (!key.empty()) places_[key].insert(place);
  }
  [[nodiscard]] Places all(const std::string& key) const {
    const auto found = places_.find(key);
    return found == places_.end() ? Places() : Places(found->second.begin(), found->second.end());
  }
  [[nodiscard]] Places only(const std::string& key) const {
    const Places found = all(key);
    return found.size() == 1 ? found : Places();
  }

 private:
  std::map<std::string, std::set<std::size_t>> places_;
};

// "Quill, Ada" and "Ada Quill", each from the other.
std::string turned_round(const std::string& name) {
  const std::size_t comma = name.find(',');
  const std::size_t cut = comma != std::string::npos ? comma : name.rfind(' ');
  return cut == std::string::npos ? name : name.substr(cut) + name.substr(0, cut);
}

struct Indexes {
  Index decided, ids, other_ids, names, groups;

  Indexes(const Roster& roster, const Policy& policy) {
    for (std::size_t place = 0; place < roster.students.size(); ++place) {
      const Enrolled& student = roster.students[place];
      decided.add(policy.of(student.id).handed_in_as, place);
      ids.add(support::lower_case(student.id), place);
      for (const std::string& id : student.other_ids) other_ids.add(support::lower_case(id), place);
      names.add(letters_and_digits(student.name), place);
      names.add(letters_and_digits(turned_round(student.name)), place);
      groups.add(letters_and_digits(student.group), place);
    }
  }
};

}  // namespace

std::map<std::string, Places> match_people(std::span<const Person> people, Lms download,
                                           const Roster& roster, const Policy& policy) {
  const Indexes by(roster, policy);
  // These number people in their own way: a number on another roster may be anybody's.
  const bool numbered =
      download == Lms::canvas || download == Lms::moodle || download == Lms::brightspace;
  const bool same_numbers = numbered && download == roster.lms && download != Lms::brightspace;
  const auto name_key = [&](const Person& person) {
    return letters_and_digits(download == Lms::none ? person.id : person.name);
  };
  std::map<std::string, std::set<std::string>> namesakes;
  for (const Person& person : people) namesakes[name_key(person)].insert(person.id);

  std::map<std::string, Places> matches;
  std::set<std::size_t> taken;
  std::map<std::string, Places> by_name;
  for (const Person& person : people) {
    const Places named = same_numbers || namesakes[name_key(person)].size() > 1
                             ? Places()
                             : by.names.only(name_key(person));
    Places with_id = by.ids.only(support::lower_case(person.id));
    if (with_id.empty() && !same_numbers)
      with_id = by.other_ids.only(support::lower_case(person.id));
    if (numbered && !named.empty() && named != with_id) with_id.clear();
    Places& match = matches[person.id];
    for (const Places& found :
         {by.decided.all(person.id), by.groups.all(letters_and_digits(person.name)), with_id,
          by.ids.only(support::lower_case(person.login)),
          by.other_ids.only(support::lower_case(person.login))}) {
      if (match.empty()) match = found;
    }
    taken.insert(match.begin(), match.end());
    if (match.empty() && !named.empty()) by_name[person.id] = named;
  }
  for (const auto& [id, named] : by_name) {
    if (taken.insert(named.front()).second) matches[id] = named;
  }
  return matches;
}

}  // namespace clinic::course
