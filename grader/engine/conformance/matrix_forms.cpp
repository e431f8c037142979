// The tensor cores' instructions. A fragment is too large for a probe's operands and results, so
// each lane draws its registers from its first operand, and gives a digest of those that it gets.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/conformance/probe.hpp"
#include "sim/alu/opcode.hpp"

namespace clinic::engine::conformance {
namespace {

// Each warp has one of ten sorts of numbers, since a single NaN or large term hides all the others.
constexpr std::string_view kMatrixPrelude = R"(
using Bits = unsigned long long;
__device__ __align__(32) unsigned global_tiles[2][1536];
__shared__ __align__(32) unsigned shared_tiles[2][1536];

struct Draws {
  Bits state;
  __device__ Bits next() {
    Bits x = state += 0x9e3779b97f4a7c15ull + 2 * (blockIdx.x * blockDim.x + threadIdx.x);
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ull;
    x = (x ^ x >> 27) * 0x94d049bb133111ebull;
    return x ^ x >> 31;
  }
  __device__ __noinline__ Bits real(char matrix, int fraction_bits, int exponent_bits) {
    const Bits x = next();
    const int top = (1 << exponent_bits) - 1, one = top / 2, some = x >> 8 & 0xffff;
    Bits sign = x & 1, fraction = next() >> (64 - fraction_bits);
    int exponent = one - 3 + some % 7;
    switch ((blockIdx.x * blockDim.x + threadIdx.x) / 32 % 10) {
      case 1: sign = 0; break;
      case 2: exponent = one - 14 + some % 21; break;
      case 3: fraction = 0, exponent = some % 3 ? 0 : one; break;
      case 4: if (matrix != 'b') exponent = some % 3, fraction >>= x >> 32 & 7; break;
      case 5: exponent = some % (top + 1); break;
      case 6: if (some < 8000) exponent = some < 1500 ? top : 0, fraction *= some % 4 == 0; break;
      case 7: exponent = matrix == 'b' ? one - some % 4 : top - 1 - some % 3; break;
      case 8: exponent = fraction = 0, sign = matrix != 'b' && some > 1000; break;
      case 9: exponent = matrix == 'c' ? 0 : one / 2 - some % (one / 8 + 7), fraction *= matrix != 'c';
    }
    return (sign << exponent_bits | exponent) << fraction_bits | fraction;
  }
  __device__ unsigned f16(char matrix) {
    const unsigned low = real(matrix, 10, 5);
    return low | real(matrix, 10, 5) << 16;
  }
  __device__ unsigned bf16(char matrix) {
    const unsigned low = real(matrix, 7, 8);
    return low | real(matrix, 7, 8) << 16;
  }
  __device__ unsigned f32(char matrix) { return real(matrix, 23, 8); }
  __device__ unsigned tf32(char matrix) { return f32(matrix); }
  __device__ Bits f64(char matrix) { return real(matrix, 52, 11); }
  __device__ unsigned s8(char) { return next(); }
  __device__ unsigned u8(char) { return next(); }
  __device__ unsigned s32(char) { return 0x80000000 + (int(next()) >> 14); }
};

__device__ __noinline__ void fill(unsigned* tile, Draws& draws) {
  __syncwarp();
  for (int i = threadIdx.x % 32; i < 1536; i += 32) tile[i] = draws.next();
  __syncwarp();
}
template <class T> __device__ __noinline__ void keep(Bits* out, const T* values, int count, int step) {
  for (int i = 0; i < count; i += step) out[0] = (out[0] ^ out[0] >> 29 ^ values[i]) * 0xbf58476d1ce4e5b9ull;
}
__device__ Bits one_nan(Bits x) { return x << 1 > 0x7ffull << 53 ? ~0ull : x; }
)";

struct Dimensions {
  unsigned m, n, k;

  [[nodiscard]] std::string name() const { return fmt::format("m{}n{}k{}", m, n, k); }
};

// The registers of one matrix, as an array of that name.
struct Fragment {
  char name;
  std::string_view type;
  unsigned count;

  Fragment(char matrix, std::string_view of, Dimensions size, bool is_wmma)
      : name(matrix), type(of) {
    const unsigned bits = width(sim::alu::scalar_named(type));
    const unsigned elements = (name == 'b' ? size.k : size.m) * (name == 'a' ? size.k : size.n);
    count = is_wmma && type == "f16" && name < 'c' ? 8 : elements * bits / 32 / std::max(bits, 32U);
  }

  [[nodiscard]] std::string declared() const {
    return fmt::format("{0} {1}_[{2}]; for (auto& x : {1}_) x = draws.{3}('{1}');\n",
                       type == "f64" ? "Bits" : "unsigned", name, count, type);
  }
  [[nodiscard]] std::string kept() const {
    return (type == "f64" ? fmt::format("for (Bits& x : {}_) x = one_nan(x);\n", name) : "") +
           fmt::format("keep(out, {}_, {}, 1);\n", name, count);
  }
};

// An `asm` statement, whose operands are numbered as they are added. Outputs come first.
struct Statement {
  std::vector<std::string> operands;
  std::array<std::vector<std::string>, 2> bound;  // outputs, and inputs

  std::string bind(bool is_input, const std::string& binding) {
    bound.at(is_input ? 1 : 0).push_back(binding);
    return fmt::format("%{}", bound[0].size() + bound[1].size() - 1);
  }
  void add(const Fragment& fragment, bool is_input) {
    std::vector<std::string> names;
    for (unsigned i = 0; i < fragment.count; ++i) {
      names.push_back(
          bind(is_input, fmt::format(R"("{}{}"({}_[{}]))", is_input ? "" : "=",
                                     fragment.type == "f64" ? 'l' : 'r', fragment.name, i)));
    }
    operands.push_back(fmt::format("{{{}}}", fmt::join(names, ", ")));
  }
  void add_address(std::string_view address) {
    operands.push_back("[" + bind(true, fmt::format(R"("l"({}))", address)) + "]");
  }
  [[nodiscard]] std::string text(const std::string& opcode) const {
    return fmt::format("asm volatile(\"{} {};\" : {} : {} : \"memory\");\n", opcode,
                       fmt::join(operands, ", "), fmt::join(bound[0], ", "),
                       fmt::join(bound[1], ", "));
  }
};

void add_probe(Suite& suite, const std::string& name, const std::string& body, sim::Shape shape) {
  suite.probes.push_back({.name = name,
                          .body = "Draws draws{a}; out[0] = 0;\n" + body,
                          .operands = {{Scalar::b64}},
                          .results = {Scalar::b64},
                          .shape = shape});
}

// In each space with a stride, and then through a generic address with none.
void add_transfers(Suite& suite, char matrix, std::string_view type, Dimensions size) {
  const Fragment fragment(matrix, type, size, true);
  const bool stores = matrix == 'd';
  for (const char* layout : {"row", "col"}) {
    const std::string stem = fmt::format("wmma.{}.{}.sync.aligned.{}.{}", stores ? "store" : "load",
                                         matrix, layout, size.name());
    std::string body = fragment.declared() + "unsigned* tile;\n";
    for (const std::string_view space : {".global", ".shared", ""}) {
      Statement statement;
      if (!stores) statement.add(fragment, false);
      statement.add_address(space == ".shared" ? "__cvta_generic_to_shared(tile)" : "tile");
      if (stores) statement.add(fragment, true);
      if (!space.empty()) statement.operands.emplace_back("48");
      body += fmt::format("fill(tile = {}_tiles[threadIdx.x / 32], draws);\n{}{}",
                          space == ".global" ? "global" : "shared",
                          statement.text(fmt::format("{}{}.{}", stem, space, type)),
                          stores ? "__syncwarp(); keep(out, tile + threadIdx.x % 32, 1536, 32);\n"
                                 : fragment.kept());
    }
    add_probe(suite, fmt::format("{}.{}", stem, type), body, {1, 64});
  }
}

// The types are those of D, A, B and C.
void add_product(Suite& suite, const std::string& opcode, Dimensions size,
                 std::array<std::string_view, 4> types) {
  Statement statement;
  std::string body;
  const bool is_wmma = opcode.starts_with("wmma");
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Fragment fragment(std::string_view("dabc")[i], types.at(i), size, is_wmma);
    body += fragment.declared();
    statement.add(fragment, i != 0);
  }
  body += statement.text(opcode) + Fragment('d', types[0], size, is_wmma).kept();
  add_probe(suite, opcode, body, {10, 128});
}

void add_wmma(Suite& suite, Dimensions size, std::string_view input, std::string_view sum,
              std::string_view addend, std::string_view suffix = "") {
  const std::string inputs = input == "f16" ? "" : fmt::format(".{0}.{0}", input);
  for (const char* layouts : {"row.row", "row.col", "col.row", "col.col"}) {
    add_product(suite,
                fmt::format("wmma.mma.sync.aligned.{}.{}.{}{}.{}{}", layouts, size.name(), sum,
                            inputs, addend, suffix),
                size, {sum, input, input, addend});
  }
}

void add_mma(Suite& suite, Dimensions size, std::string_view a, std::string_view b,
             std::string_view sum, std::string_view suffix = "") {
  add_product(suite,
              fmt::format("mma.sync.aligned.{0}.row.col{4}.{1}.{2}.{3}.{1}", size.name(), sum, a, b,
                          suffix),
              size, {sum, a, b, sum});
}

void add_wmma_forms(Suite& suite) {
  const auto transfers = [&](Dimensions size, std::initializer_list<std::string_view> inputs,
                             std::initializer_list<std::string_view> sums) {
    for (const char matrix : {'a', 'b', 'c', 'd'}) {
      for (const auto type : matrix < 'c' ? inputs : sums) add_transfers(suite, matrix, type, size);
    }
  };
  for (const Dimensions size : {Dimensions{16, 16, 16}, {32, 8, 16}, {8, 32, 16}}) {
    transfers(size, {"f16", "bf16", "s8", "u8"}, {"f16", "f32", "s32"});
    for (const char* sum : {"f16", "f32"}) {
      for (const char* addend : {"f16", "f32"}) add_wmma(suite, size, "f16", sum, addend);
    }
    add_wmma(suite, size, "bf16", "f32", "f32");
    for (const char* input : {"s8", "u8"}) {
      for (const char* suffix : {"", ".satfinite"})
        add_wmma(suite, size, input, "s32", "s32", suffix);
    }
  }
  transfers({16, 16, 8}, {"tf32"}, {"f32"});
  add_wmma(suite, {16, 16, 8}, "tf32", "f32", "f32");
  transfers({8, 8, 4}, {"f64"}, {"f64"});
  for (const char* rounding : {".rn", ".rz", ".rm", ".rp"}) {
    add_wmma(suite, {8, 8, 4}, "f64", "f64", "f64", rounding);
  }
}

void add_mma_forms(Suite& suite) {
  for (const unsigned k : {8, 16}) {
    add_mma(suite, {16, 8, k}, "f16", "f16", "f16");
    add_mma(suite, {16, 8, k}, "f16", "f16", "f32");
    add_mma(suite, {16, 8, k}, "bf16", "bf16", "f32");
    add_mma(suite, {16, 8, k / 2}, "tf32", "tf32", "f32");
  }
  for (const Dimensions size : {Dimensions{8, 8, 16}, {16, 8, 16}, {16, 8, 32}}) {
    for (const char* a : {"s8", "u8"}) {
      for (const char* b : {"s8", "u8"}) {
        for (const char* suffix : {"", ".satfinite"}) add_mma(suite, size, a, b, "s32", suffix);
      }
    }
  }
  for (const char* rounding : {"", ".rz", ".rm", ".rp"}) {
    add_mma(suite, {8, 8, 4}, "f64", "f64", "f64", rounding);
  }
}

void add_moves(Suite& suite) {
  for (const unsigned count : {1, 2, 4}) {
    const Fragment fragment('d', "f16", {8, 8 * count, 0}, false);
    for (const std::string_view words : {"", ".trans", ".shared", ".trans.shared"}) {
      const std::string opcode = fmt::format("ldmatrix.sync.aligned.m8n8.x{}{}.b16", count, words);
      Statement statement;
      statement.add(fragment, false);
      statement.add_address(words.ends_with("shared") ? "__cvta_generic_to_shared(row)" : "row");
      add_probe(suite, opcode,
                "unsigned* row = shared_tiles[threadIdx.x / 32];\n"
                "fill(row, draws); row += draws.next() % 384 * 4;\n" +
                    fragment.declared() + statement.text(opcode) + fragment.kept(),
                {4, 64});
    }
  }
  add_probe(suite, "movmatrix.sync.aligned.m8n8.trans.b16",
            R"(unsigned x = draws.next();
            asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(x));
            out[0] = x;)",
            {4, 64});
}

}  // namespace

Suite matrix_forms() {
  Suite suite{.name = "matrices", .prelude = std::string(kMatrixPrelude), .batch_size = 40};
  add_wmma_forms(suite);
  add_mma_forms(suite);
  add_moves(suite);
  return suite;
}

}  // namespace clinic::engine::conformance
