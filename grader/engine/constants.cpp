#include "engine/constants.hpp"

#include <algorithm>

#include "compile/job.hpp"
#include "support/text.hpp"

namespace clinic::engine {
namespace {

check::Finding constant_finding(check::Fault fault, const Buffer& values) {
  return {check::Kind::wrong_result,
          fault,
          {values.name, support::counted(values.count(), "element"),
           support::counted(values.bytes.size(), "byte")}};
}

}  // namespace

std::optional<Symbol> find_symbol(const std::vector<Symbol>& symbols, const std::string& name) {
  std::optional<Symbol> found;
  for (const Symbol& symbol : symbols) {
    if (symbol.name == name) return symbol;
    const bool is_in_function = symbol.name.starts_with("_ZZ");
    if (is_in_function || ptx::plain_name(symbol.name) != name) continue;
    // Builds list their variables in different orders, and must agree on the choice.
    if (!found || symbol.name < found->name) found = symbol;
  }
  return found;
}

std::optional<Symbol> find_symbol(const sim::Program& program, const std::string& name) {
  std::vector<Symbol> symbols;
  for (std::size_t i = 0; const ptx::Variable& variable : program.module().variables) {
    const sim::Slot slot = program.variables()[i++];
    if (variable.is_extern || variable.space == ptx::Space::shared) continue;
    symbols.push_back({variable.name, variable.size, slot});
  }
  return find_symbol(symbols, name);
}

std::optional<check::Finding> too_small(const Symbol& symbol, const Buffer& values) {
  if (symbol.size >= values.bytes.size()) return std::nullopt;
  check::Finding finding = constant_finding(check::Fault::constant_too_small, values);
  finding.details.push_back(support::counted(symbol.size, "byte"));
  return finding;
}

std::optional<check::Finding> declaration_fault(const sim::Program& debug, const Launch& launch) {
  for (const std::size_t index : launch.constants) {
    const Buffer& values = launch.buffers.at(index);
    const std::optional<Symbol> symbol = find_symbol(debug, values.name);
    if (!symbol) return constant_finding(check::Fault::constant_missing, values);

    const auto& described = debug.debug_info().variables;
    const auto found = described.find(symbol->name);
    const auto source = found != described.end() ? found->second : ptx::SourceVariable();
    // The optimiser folds the initial value of a `const` variable, and of no other.
    auto finding = source.is_const ? constant_finding(check::Fault::constant_is_const, values)
                                   : too_small(*symbol, values);
    if (!finding) continue;
    const auto file = debug.module().files.find(source.declared.file);
    if (file != debug.module().files.end() && file->second == compile::kStudentFileInPtx) {
      finding->sites = {{{file->second, source.declared.line}}};
    }
    return finding;
  }
  return std::nullopt;
}

void fill_constants(const Launch& launch, const sim::Program& program, sim::Memory& memory) {
  for (const std::size_t index : launch.constants) {
    const Buffer& values = launch.buffers.at(index);
    const std::optional<Symbol> symbol = find_symbol(program, values.name);
    if (!symbol) continue;
    sim::Region& region = *memory.find(sim::start_of(symbol->slot));
    const std::uint64_t size = std::min<std::uint64_t>(values.bytes.size(), region.size);
    std::copy_n(values.bytes.data(), size, region.data);
    region.used = std::max(region.used, size);
  }
}

}  // namespace clinic::engine
