// Uses every name that release 1.0 gives to a lab's author, so that losing one stops the build.
#include "lab/author.hpp"

namespace clinic::lab {
namespace {

using check::Counts;

void arguments(Setup& setup) {
  const Shape& shape = setup.shape();
  const int n = setup.threads();
  const int size = setup.block_size();
  const std::vector<int> in = setup.ints(n + 1, -1000, 1000);
  const std::vector<unsigned char> bytes =
      setup.random().one_in(2) ? setup.bytes(n) : setup.bytes(n, 1, 9);
  const std::vector<float> eighths = setup.eighths(n);
  const std::vector<float> reals = setup.reals(n);

  std::vector<int> out(n + 1);
  std::vector<float> sums(n);
  for (int i = 0; i < n; ++i) {
    out[i] = in[i / size * size + size - 1 - i % size] + bytes[i];
    sums[i] = eighths[i] + reals[i];
  }
  const Details::Test is_spare = [n](int index) { return index == n; };
  setup.input("in", in).padding(is_spare);
  setup.input("bytes", bytes);
  setup.input("eighths", eighths);
  setup.input("reals", reals);
  setup.output("out", out).in_any_order(n).ignore(is_spare);
  Details details = setup.output("sums", sums);
  details.tolerance(std::vector(n, rounding_bound(2, 9))).per_block(size).per_row(shape.block.x);
  setup.inout("blocks", std::vector{5}, std::vector{5 + setup.blocks()});
  setup.scalar("n", n);
  setup.dynamic_shared(2 * size * static_cast<int>(sizeof(int)));
}

// The solution does some of everything that is counted, so no field may be zero.
double empty_fields(const Counts& counts) {
  const std::vector<std::uint64_t> amounts{counts.work,
                                           counts.busiest_work,
                                           counts.accesses,
                                           counts.busiest_accesses,
                                           counts.atomics,
                                           counts.barriers,
                                           counts.global_requests,
                                           counts.sectors,
                                           counts.shared_requests,
                                           counts.bank_conflicts,
                                           counts.block_read_bytes.at("in"),
                                           counts.block_accesses.at("out")};
  const std::vector<int> lines{counts.busiest_line, counts.sectors_line, counts.conflicts_line,
                               counts.read_lines.at("in"), counts.access_lines.at("out")};
  return std::ranges::count(amounts, 0) + std::ranges::count(lines, 0);
}

std::vector<Limit> limits() {
  Limit changed = total_atomics(1);
  changed.what = "atomics, counted twice";
  changed.most = 8;
  changed.measure = [once = changed.measure](const Counts& counts) { return 2 * once(counts); };
  changed.line = [](const Counts& counts) { return counts.busiest_line; };
  return {
      changed,
      {.what = "empty fields", .most = 0, .measure = empty_fields, .line = &Counts::sectors_line},
      {"accesses", 100'000, &Counts::accesses},
      busiest_accesses(100),
      block_reads("in", 1000),
      block_accesses("out", 1000),
      block_barriers(2),
      total_atomics(100),
      total_sectors(10'000),
      bank_conflicts_per_request(2.5)};
}

void cases(Plan& plan) {
  Random& random = plan.random();
  const Maker maker = arguments;
  plan.reported({blocks_for(100, 32), 32}, maker);

  for (const Blocks blocks : {Blocks::one_dimension, Blocks::powers_of_two, Blocks::two_dimensions,
                              Blocks::three_dimensions}) {
    std::vector<Shape> shapes = ordinary_shapes(random, blocks);
    random.shuffle(std::span(shapes));
    plan.ordinary(shapes.front(), maker);
    plan.edge(edge_shapes(random, blocks).front(), maker);
  }
  Random own(random.next(), "own");
  const Dim3 block(own.between(1, 4), Random(1).pick({2, 3}), 2);
  const Shape shape{.grid = {2, 2}, .block = block};
  plan.edge({static_cast<int>(shape.threads() / shape.grid.count()), {block.z, block.y}}, maker);

  for (const Limit& limit : limits()) plan.budget({4, 64}, maker, limit);
  plan.no_growth({2, 32}, {32, 32}, maker);
  plan.scale({16, 256}, {1024, 256}, maker);
}

static_assert(Dim3(2, 3).place(5) == Dim3(1, 2, 0) && Shape{1, 2} != Shape{2, 1});

[[maybe_unused]] constexpr Kind kKinds[] = {
    Kind::compile_error, Kind::divergent_barrier, Kind::out_of_bounds, Kind::race,
    Kind::uninitialized, Kind::timeout,           Kind::wrong_result,  Kind::budget};
[[maybe_unused]] constexpr Lesson kLessons[] = {Lesson::none,
                                                Lesson::bounds,
                                                Lesson::row_pitch,
                                                Lesson::unwritten,
                                                Lesson::shared_slot,
                                                Lesson::lost_update,
                                                Lesson::in_place_update,
                                                Lesson::missing_barrier,
                                                Lesson::warp_lockstep,
                                                Lesson::divergent_barrier};

const Registration kLab(Lab{
    .id = "98-every-name",
    .title = "Every name",
    .kernel = {.name = "every_name",
               .parameters = "const int* in, const unsigned char* bytes, const float* eighths, "
                             "const float* reals, int* out, float* sums, int* blocks, int n"},
    .bug = Kind::budget,
    .budget = "one atomic operation for each block.",
    .cases = cases,
    .weights = Weights{.reported = 5, .shapes = 10, .edges = 15, .budget = 45, .scale = 25},
    .teaches = Lesson::none,
});

}  // namespace
}  // namespace clinic::lab
