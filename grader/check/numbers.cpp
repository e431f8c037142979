#include "check/numbers.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <map>
#include <optional>

#include "check/inspection.hpp"

namespace clinic::check {
namespace {

std::string number_text(double value) {
  return std::isnan(value) ? "NaN" : fmt::format("{:.6g}", value);
}

// As the source would have it: "inf / inf", "expf(2000)".
std::string expression_of(const sim::NonFinite& made) {
  static const std::map<std::string_view, const char*> kForms{
      {"add", "{0} + {1}"},
      {"sub", "{0} - {1}"},
      {"mul", "{0} * {1}"},
      {"div", "{0} / {1}"},
      {"fma", "{0} * {1} + {2}"},
      {"mad", "{0} * {1} + {2}"},
      {"rcp", "1 / {0}"},
      {"cvt", "converting {0}"},
      {"mma", "adding a tile's products, such as {0} * {1}, to {2}"}};
  const std::string_view name = made.operation.substr(0, made.operation.find('.'));
  const auto form = kForms.find(name);
  std::vector<std::string> parts;
  std::string list;
  for (const double operand : made.operands) {
    const std::string text = number_text(operand);
    list += (list.empty() ? "" : ", ") + text;
    parts.push_back(operand < 0 && !parts.empty() ? "(" + text + ")" : text);
  }
  if (form == kForms.end()) return fmt::format("{}({})", name, list);
  parts.resize(3);
  return fmt::format(fmt::runtime(form->second), parts[0], parts[1], parts[2]);
}

class NumbersChecker final : public Checker {
 public:
  [[nodiscard]] bool watches_numbers() const override { return true; }

  void made_non_finite(const sim::NonFinite& made) override {
    const bool is_nan = std::isnan(made.result);
    // Masks are often made by converting a huge negative number, or by adding the lowest half.
    const bool is_mask = made.result < 0 && (made.operation.starts_with("cvt.") ||
                                             std::ranges::count(made.operands, -65504.0) != 0);
    if (is_mask || made.operands.empty()) return;
    if (is_nan && !nan_) nan_ = made;
    if (is_nan) return;
    if (!infinity_ && !nan_) infinity_ = made;
    const bool is_pole = made.operands.size() < 3 && made.operands.back() == 0;  // as in 1 / 0
    if (!overflow_ && made.is_half && !is_pole) overflow_ = made;
  }

  void report(const Names& names, Report& report) override {
    const auto add = [&](Fault fault, const std::vector<sim::NonFinite>& steps) {
      Finding& note = report.findings.emplace_back(Finding{Kind::wrong_result, fault});
      for (const sim::NonFinite& step : steps) {
        note.details.insert(note.details.end(), {expression_of(step), number_text(step.result)});
        note.sites.push_back(names.site(step.line, step.thread));
      }
    };
    if (overflow_) add(Fault::half_overflow, {*overflow_});
    const auto is_infinite = [](double value) { return std::isinf(value); };
    const bool needs_infinity = nan_ && std::ranges::any_of(nan_->operands, is_infinite);
    if (infinity_ && needs_infinity && !overflow_) {
      add(Fault::made_nan, {*infinity_, *nan_});
    } else if (nan_) {
      add(Fault::made_nan, {*nan_});
    }
    if (infinity_ && !overflow_) add(Fault::made_infinity, {*infinity_});
  }

 private:
  std::optional<sim::NonFinite> infinity_;  // each is the launch's first
  std::optional<sim::NonFinite> nan_;
  std::optional<sim::NonFinite> overflow_;
};

// A NaN of a float or less has every bit set but its sign. With the sign too, it would be -1.
Numbers kind_of(std::uint64_t bits, std::size_t size) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * size - 1);
  const std::uint64_t magnitude = bits & (sign - 1);
  if (size == 8 ? magnitude == 0x7ff8ULL << 48 : bits == sign - 1) return Numbers::nan;
  const bool is_infinite = size == 8   ? magnitude == 0x7ffULL << 52
                           : size == 4 ? magnitude == 0x7f800000
                                       : magnitude == 0x7c00 || magnitude == 0x7f80;
  return is_infinite ? Numbers::infinite : Numbers::finite;
}

}  // namespace

std::unique_ptr<Checker> numbers_checker() { return std::make_unique<NumbersChecker>(); }

Numbers numbers_in(std::span<const std::byte> bytes, std::uint64_t element_size) {
  Numbers worst = Numbers::finite;
  for (const std::size_t size : {2, 4, 8}) {
    if (size == 4 ? element_size == 2 : element_size != size) continue;
    for (std::size_t at = 0; at + size <= bytes.size(); at += size) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &bytes[at], size);
      worst = std::max(worst, kind_of(bits, size));
    }
  }
  return worst;
}

std::vector<Finding> origins_of(Numbers output, std::span<const Finding> notes) {
  std::vector<Finding> origins;
  const auto add_first = [&](Fault fault) {
    const auto found = std::ranges::find(notes, fault, &Finding::fault);
    if (found != notes.end()) origins.push_back(*found);
  };
  add_first(Fault::half_overflow);
  if (output == Numbers::nan) add_first(Fault::made_nan);
  if (output == Numbers::infinite) add_first(Fault::made_infinity);
  return origins;
}

}  // namespace clinic::check
