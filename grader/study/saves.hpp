// Tells when files are saved. inotify gives the moment that an editor closes a file or renames one
// into its place, so there is no delay and no half-written file. It is silent on network folders
// and on Windows drives under WSL, so the files are also looked at a few times a second.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/descriptor.hpp"

namespace clinic::study {

class SaveWatcher {
 public:
  // How long to wait on `descriptor()` before calling `next` anyway.
  static constexpr std::chrono::milliseconds kInterval{250};

  explicit SaveWatcher(const std::vector<std::filesystem::path>& paths);

  // Readable when `next` may have news.
  [[nodiscard]] int descriptor() const { return inotify_.get(); }

  // The index of a file that has been saved, or has gone, since it was last given. Never waits.
  std::optional<std::size_t> next();

 private:
  struct Stamp {
    std::filesystem::file_time_type time;
    std::string bytes;  // Two saves can fall within one tick of a file system's clock.

    bool operator==(const Stamp&) const = default;
  };
  struct File {
    std::filesystem::path path;
    int watch = -1;
    bool closed = false;  // by a writer, as inotify saw
    Stamp given;
    Stamp seen;
    std::chrono::steady_clock::time_point seen_since;
  };

  static Stamp stamp_of(const std::filesystem::path& path);
  void read_events();

  support::Descriptor inotify_;
  std::vector<File> files_;
};

}  // namespace clinic::study
