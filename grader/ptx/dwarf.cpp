#include "ptx/dwarf.hpp"

#include <limits>
#include <utility>

#include "ptx/constant.hpp"
#include "ptx/limits.hpp"
#include "ptx/parser.hpp"

namespace clinic::ptx::dwarf {
namespace {

enum class Attribute : std::uint64_t {
  location = 0x02,
  name = 0x03,
  byte_size = 0x0b,
  bit_size = 0x0d,
  upper_bound = 0x2f,
  abstract_origin = 0x31,
  count = 0x37,
  data_member_location = 0x38,
  decl_file = 0x3a,
  decl_line = 0x3b,
  encoding = 0x3e,
  specification = 0x47,
  type = 0x49,
  linkage_name = 0x6e,
  mips_linkage_name = 0x2007,
};

// clang-format off
enum class Form : std::uint64_t {
  addr = 0x01, block2 = 0x03, block4, data2, data4, data8, string, block, block1, data1, flag, sdata,
  udata = 0x0f, ref_addr, ref1, ref2, ref4, ref8, ref_udata, sec_offset = 0x17, exprloc, flag_present,
};
// clang-format on

constexpr std::uint64_t kOpAddr = 0x03;
constexpr std::uint64_t kOpPlusUconst = 0x23;

// The data directives of a `.section`, assembled into the bytes that they stand for.
struct Section {
  std::string bytes;
  // By offset, the names whose addresses belong there. The bytes hold only what is added to them.
  std::map<std::size_t, std::string_view> symbols;
};

int parse_width(Lexer& lexer) {
  if (lexer.accept(".b8")) return 1;
  if (lexer.accept(".b16")) return 2;
  if (lexer.accept(".b32")) return 4;
  lexer.expect(".b64");
  return 8;
}

std::uint64_t parse_value(Lexer& lexer, Section& section) {
  if (lexer.at(Token::Kind::number)) {
    return parse_count(lexer, std::numeric_limits<std::uint64_t>::max());
  }
  if (lexer.at("-")) return parse_integer(lexer);
  section.symbols[section.bytes.size()] = lexer.take();
  // A difference of two labels is a size of code, which nothing here needs.
  if (lexer.accept("-")) lexer.take();
  return parse_offset(lexer);
}

void parse_contents(Lexer& lexer, Section& section) {
  lexer.expect("{");
  while (!lexer.accept("}")) {
    if (lexer.at(Token::Kind::word)) {
      lexer.take();
      lexer.expect(":");
      continue;
    }
    const int width = parse_width(lexer);
    do {
      std::uint64_t value = parse_value(lexer, section);
      for (int i = 0; i < width; ++i, value >>= 8) section.bytes += static_cast<char>(value);
    } while (lexer.accept(","));
  }
}

// The section of that name among `sections`, or an empty one.
Section assemble_section(std::string_view sections, std::string_view name) {
  Section section;
  for (Lexer lexer(sections); !lexer.at(Token::Kind::end);) {
    const std::string_view directive = lexer.take();
    if (lexer.take() == name) {
      parse_contents(lexer, section);
    } else {
      lexer.take_section(directive);
    }
  }
  return section;
}

// Reads from the front of some bytes, and throws at their end.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::uint64_t offset_in(const Section& section) const {
    return static_cast<std::uint64_t>(rest_.data() - section.bytes.data());
  }

  std::string_view bytes(std::uint64_t count) {
    if (count > rest_.size()) throw ParseError("debug information ends early");
    const std::string_view front = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return front;
  }

  std::uint64_t fixed(std::uint64_t size) {
    const std::string_view front = bytes(size);
    std::uint64_t value = 0;
    while (size > 0) value = value << 8 | static_cast<unsigned char>(front[--size]);
    return value;
  }

  std::uint64_t leb128() {
    std::uint64_t value = 0;
    for (std::uint64_t shift = 0;; shift += 7) {
      const std::uint64_t byte = fixed(1);
      if (shift < 64) value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  std::string_view string() {
    const std::string_view text = bytes(rest_.find('\0'));
    bytes(1);
    return text;
  }

 private:
  std::string_view rest_;
};

struct Abbreviation {
  Tag tag{};
  bool has_children = false;
  std::vector<std::pair<Attribute, Form>> attributes;
};

// A module has one table, which all of its units share.
std::map<std::uint64_t, Abbreviation> read_abbreviations(const Section& section) {
  std::map<std::uint64_t, Abbreviation> table;
  Cursor cursor(section.bytes);
  while (const std::uint64_t code = cursor.leb128()) {
    Abbreviation& abbreviation = table[code];
    abbreviation.tag = Tag{cursor.leb128()};
    abbreviation.has_children = cursor.fixed(1) != 0;
    while (true) {
      const Attribute attribute{cursor.leb128()};
      const Form form{cursor.leb128()};
      if (form == Form{}) break;
      // It takes no bytes, so a long run of them would make each entry slow for nothing.
      if (form != Form::flag_present) abbreviation.attributes.emplace_back(attribute, form);
    }
  }
  return table;
}

class Reader {
 public:
  Reader(std::string_view sections, Entries& entries)
      : abbreviations_(read_abbreviations(assemble_section(sections, ".debug_abbrev"))),
        info_(assemble_section(sections, ".debug_info")),
        entries_(entries) {}

  void read() {
    for (Cursor units(info_.bytes); !units.done();) {
      unit_ = units.offset_in(info_);
      Cursor unit(units.bytes(units.fixed(4)));
      version_ = unit.fixed(2);
      unit.fixed(4);
      address_size_ = unit.fixed(1);
      if (version_ <= 4 && address_size_ != 0) read_unit(unit);
    }
  }

 private:
  struct Value {
    std::uint64_t number = 0;
    std::string_view text;
    std::string_view block;
  };

  void read_unit(Cursor cursor) {
    std::vector<Entry*> parents;
    while (!cursor.done()) {
      const std::uint64_t offset = cursor.offset_in(info_);
      const std::uint64_t code = cursor.leb128();
      if (code == 0) {
        if (!parents.empty()) parents.pop_back();
        continue;
      }
      const auto found = abbreviations_.find(code);
      if (found == abbreviations_.end()) throw ParseError("unknown abbreviation");
      Entry& entry = entries_[offset] = read_entry(cursor, found->second);
      if (!parents.empty()) parents.back()->children.push_back(offset);
      if (found->second.has_children) parents.push_back(&entry);
    }
  }

  Entry read_entry(Cursor& cursor, const Abbreviation& abbreviation) const {
    Entry entry{.tag = abbreviation.tag};
    for (const auto& [attribute, form] : abbreviation.attributes) {
      const Value value = read_value(cursor, form);
      switch (attribute) {
        case Attribute::location: entry.place = place_of(value.block); break;
        case Attribute::name: entry.name = value.text.substr(0, kLongestSourceName); break;
        case Attribute::linkage_name:
        case Attribute::mips_linkage_name: entry.linkage_name = value.text; break;
        case Attribute::abstract_origin:
        case Attribute::specification: entry.origin = value.number; break;
        case Attribute::type: entry.type = value.number; break;
        case Attribute::encoding: entry.encoding = value.number; break;
        case Attribute::byte_size: entry.byte_size = value.number; break;
        case Attribute::bit_size: entry.is_bit_field = true; break;
        case Attribute::data_member_location: entry.offset = offset_of(value); break;
        case Attribute::count: entry.count = value.number; break;
        case Attribute::upper_bound: entry.count = value.number + 1; break;
        case Attribute::decl_file: entry.declared.file = static_cast<int>(value.number); break;
        case Attribute::decl_line: entry.declared.line = static_cast<int>(value.number); break;
      }
    }
    return entry;
  }

  Value read_value(Cursor& cursor, Form form) const {
    switch (form) {
      case Form::flag:
      case Form::data1: return {cursor.fixed(1)};
      case Form::data2: return {cursor.fixed(2)};
      case Form::sec_offset:
      case Form::data4: return {cursor.fixed(4)};
      case Form::data8: return {cursor.fixed(8)};
      case Form::sdata:
      case Form::udata: return {cursor.leb128()};
      case Form::addr: return {cursor.fixed(address_size_)};
      case Form::ref_addr: return {cursor.fixed(version_ == 2 ? address_size_ : 4)};
      case Form::ref1: return {unit_ + cursor.fixed(1)};
      case Form::ref2: return {unit_ + cursor.fixed(2)};
      case Form::ref4: return {unit_ + cursor.fixed(4)};
      case Form::ref8: return {unit_ + cursor.fixed(8)};
      case Form::ref_udata: return {unit_ + cursor.leb128()};
      case Form::string: return {.text = cursor.string()};
      case Form::block1: return {.block = cursor.bytes(cursor.fixed(1))};
      case Form::block2: return {.block = cursor.bytes(cursor.fixed(2))};
      case Form::block4: return {.block = cursor.bytes(cursor.fixed(4))};
      case Form::block:
      case Form::exprloc: return {.block = cursor.bytes(cursor.leb128())};
      default: throw ParseError("unknown form");
    }
  }

  // A number, or the expression `plus_uconst`.
  static std::optional<std::uint64_t> offset_of(const Value& value) {
    Cursor cursor(value.block);
    if (cursor.done()) return value.number;
    return cursor.fixed(1) == kOpPlusUconst ? std::optional(cursor.leb128()) : std::nullopt;
  }

  // Of the many location expressions, only `addr` and `addr plus_uconst` name a variable.
  [[nodiscard]] std::optional<Place> place_of(std::string_view expression) const {
    Cursor cursor(expression);
    if (cursor.done() || cursor.fixed(1) != kOpAddr) return std::nullopt;
    const auto symbol = info_.symbols.find(cursor.offset_in(info_));
    if (symbol == info_.symbols.end()) return std::nullopt;
    Place place{std::string(symbol->second), cursor.fixed(address_size_)};
    if (!cursor.done() && cursor.fixed(1) == kOpPlusUconst) place.offset += cursor.leb128();
    return place;
  }

  std::map<std::uint64_t, Abbreviation> abbreviations_;
  Section info_;
  Entries& entries_;
  std::uint64_t unit_ = 0;
  std::uint64_t version_ = 0;
  std::uint64_t address_size_ = 0;
};

}  // namespace

Entries read_entries(std::string_view sections) {
  Entries entries;
  try {
    Reader(sections, entries).read();
  } catch (const ParseError&) {
    // Names only make a finding easier to read, so those read before the fault must do.
  }
  return entries;
}

}  // namespace clinic::ptx::dwarf
