// What a student is given: labs, handouts, enough of the grader's source to build it anywhere, and
// the program itself if it is packaged.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "lab/workbook.hpp"

namespace clinic::publish {

struct File {
  std::string bytes;
  bool executable = false;
};

// By relative path.
using Files = std::map<std::filesystem::path, File>;

struct Choice {
  std::vector<const lab::Lab*> labs;
  bool solutions = true;
  bool reads_submissions = false;  // as an autograder must
  bool blank = false;              // each starter is its lab's blank page
};

// The labs of these names, which may be joined by commas. With no names, all that `source` has and
// the current workbook's own. Throws `support::UserError`.
std::vector<const lab::Lab*> chosen_labs(const lab::Workbook& source,
                                         const std::vector<std::string>& names);

// Files are picked by what they are known to be, so that a new kind of file that holds an answer
// stays behind. Each kernel.cu is its starter, whatever has been done to the one in `source`.
Files student_copy(const lab::Workbook& source, const Choice& choice);

// Makes `folder` with those files, or changes nothing and throws `support::UserError`. It may exist
// already if all that it holds is hidden, as in a new git repository, and none of it is in the way.
void write_new_folder(const std::filesystem::path& folder, const Files& files);

}  // namespace clinic::publish
