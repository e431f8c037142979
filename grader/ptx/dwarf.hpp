// The entries of `.debug_info`, with the few attributes that name and shape a variable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/module.hpp"

namespace clinic::ptx::dwarf {

enum class Tag : std::uint64_t {
  array_type = 0x01,
  class_type = 0x02,
  formal_parameter = 0x05,
  member = 0x0d,
  pointer_type = 0x0f,
  reference_type = 0x10,
  structure_type = 0x13,
  typedef_name = 0x16,
  inheritance = 0x1c,
  const_type = 0x26,
  subprogram = 0x2e,
  variable = 0x34,
  volatile_type = 0x35,
  restrict_type = 0x37,
};

// `offset` bytes past a PTX variable.
struct Place {
  std::string symbol;
  std::uint64_t offset = 0;
};

// Entries refer to each other by their offsets in the section, and no entry is at 0.
struct Entry {
  Tag tag{};
  std::string name;
  std::string linkage_name;
  std::uint64_t type = 0;
  std::uint64_t origin = 0;  // the entry that holds what this one leaves out
  std::uint64_t byte_size = 0;
  std::uint64_t encoding = 0;           // of a base type
  std::uint64_t count = 0;              // of a subrange
  std::optional<std::uint64_t> offset;  // of a member in its struct; a static one has none
  bool is_bit_field = false;
  Location declared;
  std::optional<Place> place;  // none for what lives in a register
  std::vector<std::uint64_t> children;
};

using Entries = std::map<std::uint64_t, Entry>;

// Reads DWARF 2 to 4 with its strings in place, as PTX has it, for as far as it is well formed.
Entries read_entries(std::string_view sections);

}  // namespace clinic::ptx::dwarf
