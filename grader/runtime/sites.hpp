// Where in the user's files a call of the host's was made.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "check/finding.hpp"
#include "compile/toolkit.hpp"
#include "runtime/standin/wire.hpp"

namespace clinic::runtime {

// Whether a file is the user's, and not the toolkit's, the system's or one that nvcc made.
class UsersFiles {
 public:
  explicit UsersFiles(const compile::Toolkit& toolkit);
  bool operator()(const std::string& file) const;

 private:
  std::vector<std::filesystem::path> others_;
};

class Sites {
 public:
  Sites(std::filesystem::path executable, const compile::Toolkit& toolkit);

  [[nodiscard]] const UsersFiles& users_files() const { return users_files_; }

  // Of the frames in the user's files. Lines are looked up only when something is reported.
  check::Site find(const wire::Trace& trace);

 private:
  void look_up(const std::vector<wire::Word>& addresses);

  std::filesystem::path executable_;
  std::string addr2line_ = "addr2line";
  UsersFiles users_files_;
  std::map<wire::Word, check::SourceLine> known_;
};

}  // namespace clinic::runtime
