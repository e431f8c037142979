#pragma once

#include <clocale>

namespace clinic::support {

// While it lives, the C library and libarchive take this thread's text as UTF-8.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const auto utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = ::uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(before_); }

 private:
  locale_t before_;
};

}  // namespace clinic::support
