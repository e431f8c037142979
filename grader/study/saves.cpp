#include "study/saves.hpp"

#include <sys/inotify.h>

#include <array>
#include <cstring>
#include <utility>

#include "lab/workbook.hpp"
#include "support/error.hpp"

namespace clinic::study {
namespace fs = std::filesystem;

SaveWatcher::SaveWatcher(const std::vector<fs::path>& paths)
    : inotify_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  for (const fs::path& path : paths) {
    const Stamp stamp = stamp_of(path);
    files_.push_back({.path = path, .given = stamp, .seen = stamp});
  }
  read_events();
}

SaveWatcher::Stamp SaveWatcher::stamp_of(const fs::path& path) {
  std::error_code missing;
  try {
    return {fs::last_write_time(path, missing), lab::read_source(path).bytes};
  } catch (const support::UserError&) {
    return {};
  }
}

void SaveWatcher::read_events() {
  std::array<char, 4096> buffer;
  for (ssize_t size = 0; (size = ::read(inotify_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      inotify_event event{};
      std::memcpy(&event, at, sizeof event);
      at += sizeof event;
      for (File& file : files_) {
        if (event.wd == file.watch && event.len > 0 && file.path.filename() == at) {
          file.closed = true;
        }
      }
      at += event.len;
    }
  }
  // The folder is watched, since a rename replaces the file; and anew, since git replaces folders.
  for (File& file : files_) {
    file.watch = ::inotify_add_watch(inotify_.get(), file.path.parent_path().c_str(),
                                     IN_CLOSE_WRITE | IN_MOVED_TO);
  }
}

std::optional<std::size_t> SaveWatcher::next() {
  read_events();
  const auto now = std::chrono::steady_clock::now();
  // What inotify has announced comes first, so that it does not wait for the others to be read.
  for (const bool announced : {true, false}) {
    for (std::size_t index = 0; index < files_.size(); ++index) {
      File& file = files_[index];
      if (announced && !std::exchange(file.closed, false)) continue;
      if (Stamp stamp = stamp_of(file.path); stamp != file.seen) {
        file.seen = std::move(stamp);
        file.seen_since = now;
      }
      // A file that is empty or gone is most likely in the middle of a save.
      const bool whole =
          (announced && !file.seen.bytes.empty()) || now - file.seen_since >= kInterval;
      if (!whole || file.seen == file.given) continue;
      file.given = file.seen;
      return index;
    }
  }
  return std::nullopt;
}

}  // namespace clinic::study
