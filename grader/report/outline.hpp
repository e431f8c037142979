// All that a report says of a result, in its words and its order, with no layout. The terminal and
// the pages print this, so neither can say less than the other. Its text may hold a student's names
// and printing: whoever prints it escapes it.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grade/result.hpp"

namespace clinic::report {

enum class Tone { muted, good, warning, bad };

struct Judgement {
  std::string word;
  Tone tone = Tone::muted;
};

struct Note {
  std::string label;  // "GPU only:"
  std::string text;
};

// The first row holds the headings, and the first column the names.
using Table = std::vector<std::vector<std::string>>;

// A line at the foot of a report: "again", and a command that runs as pasted.
struct NextStep {
  std::string label;
  std::string text;
};

struct Headline {
  std::string lab;
  Judgement verdict;
  std::string score;  // "10/100", or empty
  std::string scope;  // "case b2 alone", or empty
};

struct FindingOutline {
  std::string file;
  std::optional<int> line;
  std::string title;
  std::map<int, std::string> quoted;  // each line that has a part, less the indent that they share
  std::string explanation;
  std::string frequency;
  std::optional<Note> gpu_only;
};

struct LaunchOutline {
  std::string label;
  std::string launch;
  std::vector<std::string> remarks;
  Table elements;
};

struct Printing {
  std::string heading;
  std::vector<std::string> lines;
  std::string cut;  // says so, if there was more
};

struct CheckOutline {
  std::string name;
  std::string earned;  // "-" where it was not judged, which is not a zero
  int points = 0;
  Judgement status;
  std::string detail;
};

struct Outline {
  Headline headline;
  std::string setting;  // the devices and the seed
  std::vector<FindingOutline> findings;
  std::vector<LaunchOutline> launches;
  Printing printing;
  std::optional<Note> problem;
  std::vector<CheckOutline> checks;
  std::vector<Table> costs;
  std::vector<Note> notes;
  std::string advice;  // leads to the steps
  std::vector<NextStep> steps;
};

Headline headline_of(const grade::Result& result);

// `source` is the bytes of `file` as saved.
FindingOutline outline_of(const check::Finding& finding, std::string_view file,
                          std::string_view source);

Printing printing_of(std::string_view printed, std::size_t most_lines);

// The estimates, and the rungs.
std::vector<Table> tables_of(const grade::Speed& speed);

// The advice and the steps are left to the caller, who knows where the reader is.
Outline outline_of(const grade::Result& result, std::string_view source);

// What a command that repeats the result needs, if its points are not the lab's own:
// " --weights 10,50,20,20,0".
std::string weights_option(const grade::Result& result);

// What narrows that command to the case that shows the first cause, if one does: " --case b2".
std::string case_option(const grade::Result& result);

}  // namespace clinic::report
