// Values packed for another process of this same program, so layouts need no versioning. A
// value is plain bytes, a string, a vector of values, or a struct whose `fields` ties its members.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace clinic::support {

class MessageWriter {
 public:
  template <class T>
  MessageWriter& put(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      static_assert(!std::is_pointer_v<T>);
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      put_text(value);
    } else if constexpr (requires { T::fields(value); }) {
      std::apply([this](const auto&... field) { (this->put(field), ...); }, T::fields(value));
    } else {
      put(value.size());
      for (const auto& item : value) put(item);
    }
    return *this;
  }
  MessageWriter& put_text(std::string_view text) {
    put<std::uint64_t>(text.size());
    bytes_.append(text);
    return *this;
  }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

class MessageReader {
 public:
  explicit MessageReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  T get() {
    T value;
    if constexpr (std::is_trivially_copyable_v<T>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = take(get<std::uint64_t>());
    } else if constexpr (requires { T::fields(value); }) {
      std::apply([this]<class... F>(F&... field) { ((field = this->get<F>()), ...); },
                 T::fields(value));
    } else {
      value.resize(get<std::size_t>());
      for (auto& item : value) item = get<typename T::value_type>();
    }
    return value;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw std::runtime_error("a child process sent a cut-off message");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

std::string packed(const auto& value) { return MessageWriter().put(value).bytes(); }

template <class T>
T unpacked(std::string_view bytes) {
  return MessageReader(bytes).get<T>();
}

}  // namespace clinic::support
