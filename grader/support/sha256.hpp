// This is inline so that only a module that includes it must link libcrypto.
#pragma once

#include <fmt/core.h>
#include <openssl/sha.h>

#include <array>
#include <string>
#include <string_view>

namespace clinic::support {

// The hash in hexadecimal, as `sha256sum` prints it.
inline std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  ::SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string text;
  for (const unsigned char byte : digest) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace clinic::support
