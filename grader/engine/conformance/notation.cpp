#include "engine/conformance/notation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "sim/alu/opcode.hpp"
#include "support/text.hpp"

namespace clinic::engine::conformance {
namespace {

using support::replaced;

constexpr std::string_view kOperandNames = "abcd";
constexpr std::string_view kResultNames = "rs";
constexpr std::string_view kArgumentNames = "xyzw";

Operand operand_named(std::string_view word, std::string_view name) {
  if (word == "count") return {Scalar::u32, Operand::Draw::small};
  if (word.starts_with('~')) {
    return {operand_named(word.substr(1), name).type, Operand::Draw::clustered};
  }
  const sim::alu::Modifiers types = sim::alu::Opcode(name).modifiers();
  Scalar type = sim::alu::scalar_named(word);
  if (word == "T") type = types.type;
  if (word == "U") type = types.second;
  if (type == Scalar::none) throw std::logic_error(fmt::format("{} has no type {}", name, word));
  return {type};
}

// All but the body.
Probe outline(const Family& family, const std::string& name) {
  Probe probe{.name = name, .rule = family.rule};
  if (!family.variant.empty()) probe.name += fmt::format("/{}", family.variant);
  bool after_results = false;
  for (const std::string_view word : support::split(family.types, ' ')) {
    if (word == "=") {
      after_results = true;
    } else if (after_results) {
      probe.operands.push_back(operand_named(word, name));
    } else {
      probe.results.push_back(operand_named(word, name).type);
    }
  }
  return probe;
}

// "a, b, c"
std::string comma_list(std::string_view names, std::size_t count) {
  return fmt::format("{}", fmt::join(names.substr(0, count), ", "));
}

std::string declaration(Scalar type, char name) {
  if (type == Scalar::pred) return fmt::format(".reg .pred {}; ", name);
  return fmt::format(".reg .b{} {}; ", register_width(type), name);
}

std::string instruction_body(const Probe& probe, const std::string& code) {
  std::string text = ".reg .pred p, q; .reg .b32 m, n; ";
  std::string addresses;
  if (code.find('[') != std::string::npos) {
    text += ".reg .b64 at_global, at_shared, at_local, in_global, in_shared, in_local; ";
    unsigned place = 6;
    for (const char* space : {"global", "shared", "local"}) {
      text += fmt::format("mov.b64 at_{0}, %{1}; cvta.to.{0}.u64 in_{0}, at_{0}; ", space, place++);
    }
    addresses = R"(, "l"(out), "l"(&shared_cells[thread_rank()]), "l"(&local_cell))";
  }
  for (std::size_t i = 0; i < probe.operands.size(); ++i) {
    const Scalar type = probe.operands[i].type;
    const char name = kOperandNames[i];
    text += declaration(type, name);
    text += type == Scalar::pred
                ? fmt::format("setp.ne.u64 {}, %{}, 0; ", name, i + 2)
                : fmt::format("cvt.u{}.u64 {}, %{}; ", register_width(type), name, i + 2);
  }
  std::string results;
  for (std::size_t i = 0; i < probe.results.size(); ++i) {
    const Scalar type = probe.results[i];
    const char name = kResultNames[i];
    text += declaration(type, name);
    results += type == Scalar::pred
                   ? fmt::format("selp.u64 %{}, 1, 0, {}; ", i, name)
                   : fmt::format("cvt.u64.u{} %{}, {}; ", register_width(type), i, name);
  }
  return fmt::format(
      R"({}Word r = 0, s = 0;
  asm volatile("{{ {}{}; {}}}" : "+l"(r), "+l"(s) : "l"(a), "l"(b), "l"(c), "l"(d){} : "memory");
  out[0] = r, out[1] = s;)",
      addresses.empty() ? "" : "Cell local_cell; ", text, code, results, addresses);
}

std::string_view cpp_type(Scalar type) {
  switch (type) {
    case Scalar::pred: return "bool";
    case Scalar::u8: return "unsigned char";
    case Scalar::s16: return "short";
    case Scalar::u16: return "unsigned short";
    case Scalar::s32: return "int";
    case Scalar::u32: return "unsigned";
    case Scalar::s64: return "long long";
    case Scalar::f16: return "__half";
    case Scalar::f16x2: return "__half2";
    case Scalar::bf16: return "__nv_bfloat16";
    case Scalar::bf16x2: return "__nv_bfloat162";
    case Scalar::f32: return "float";
    case Scalar::f64: return "double";
    default: return "Word";
  }
}

std::string call_body(const Probe& probe, const std::string& code) {
  std::string text;
  for (std::size_t i = 0; i < probe.operands.size(); ++i) {
    text += fmt::format("const auto {} = from_bits<{}>({}); ", kArgumentNames[i],
                        cpp_type(probe.operands[i].type), kOperandNames[i]);
  }
  return fmt::format(
      "{}{} second{{}};\n  const {} first = ({});\n  out[0] = bits_of(first), out[1] = {};", text,
      cpp_type(probe.results.back()), cpp_type(probe.results.front()), code,
      probe.results.size() > 1 ? "bits_of(second)" : "0");
}

}  // namespace

std::vector<std::string> expand(std::string_view pattern) {
  const std::size_t open = pattern.find('{');
  if (open == std::string_view::npos) return {std::string(pattern)};
  std::vector<std::string_view> choices;
  std::size_t start = open + 1;
  for (std::size_t at = start, depth = 1; depth > 0; ++at) {
    const char c = pattern.at(at);
    if (c == '{') ++depth;
    if (c == '}') --depth;
    if (depth == 0 || (depth == 1 && c == ',')) {
      choices.push_back(pattern.substr(start, at - start));
      start = at + 1;
    }
  }
  std::vector<std::string> all;
  for (const std::string_view choice : choices) {
    const auto some =
        expand(fmt::format("{}{}{}", pattern.substr(0, open), choice, pattern.substr(start)));
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

Suite instruction_suite(std::string name, std::span<const Family> families) {
  Suite suite{.name = std::move(name), .batch_size = 128};
  for (const Family& family : families) {
    for (const std::string& opcode : expand(family.names)) {
      Probe probe = outline(family, opcode);
      const std::string plain = "$ r, " + comma_list(kOperandNames, probe.operands.size());
      const std::string code = replaced(family.code.empty() ? plain : family.code, "$", opcode);
      const std::string bits = std::to_string(register_width(probe.operands.front().type));
      probe.body = instruction_body(probe, replaced(code, "#", bits));
      suite.probes.push_back(std::move(probe));
    }
  }
  return suite;
}

Suite call_suite(std::string name, std::string prelude, std::span<const Family> families) {
  Suite suite{.name = std::move(name), .prelude = std::move(prelude), .batch_size = 128};
  for (const Family& family : families) {
    for (const std::string& function : expand(family.names)) {
      Probe probe = outline(family, function);
      const std::string plain = "$(" + comma_list(kArgumentNames, probe.operands.size()) + ")";
      probe.body =
          call_body(probe, replaced(family.code.empty() ? plain : family.code, "$", function));
      suite.probes.push_back(std::move(probe));
    }
  }
  return suite;
}

}  // namespace clinic::engine::conformance
