#include <fmt/core.h>

#include "support/error.hpp"
#include "trace/recorder.hpp"
#include "trace/sample_lab.hpp"

namespace clinic::trace {
namespace {

using Texts = std::vector<std::string>;

// "step 2: 1 reads s[0]", where 1 is the thread's rank.
Texts marked(const Trace& trace, Mark mark) {
  Texts texts;
  for (const Step& step : trace.steps) {
    for (const Touch& touch : step.touches) {
      if (touch.mark != mark || touch.thread.block != 0) continue;
      texts.push_back(fmt::format("step {}: {} {} {}[{}]", step.number + 1, touch.thread.rank,
                                  writes(touch.action) ? "writes" : "reads",
                                  trace.arrays[touch.array].name, touch.index));
    }
  }
  return texts;
}

}  // namespace

TEST_CASE("a right kernel is traced whole, at a small case, with nothing marked") {
  const Trace trace = trace_of("out[i] = in[i];");
  CHECK(trace.case_id == "b4-g2-s1");
  CHECK(trace.threads.size() == 8);
  CHECK(!trace.subject);
  CHECK(marked(trace, Mark::none).size() == 8);
  CHECK(trace.steps.at(0).touches.back().value.number == 107);
  CHECK(trace.outputs.at(0).wrong.empty());
}

TEST_CASE("only the accesses that race are marked, and __syncwarp ends a step") {
  const Trace trace = trace_of(R"(__shared__ int s[256];
    s[t] = 0; __syncwarp();
    if (t == 1) s[1] = s[0];
    if (t == 2) s[2] = s[1];
    s[9] = 7; out[i] = in[i];)");
  CHECK(trace.case_id == "b4-g2-s1");
  CHECK(trace.steps.at(0).end == Step::End::warp_sync);
  CHECK(trace.steps.at(0).end_line == 4);
  CHECK(marked(trace, Mark::race) == Texts{"step 2: 1 writes s[1]", "step 2: 2 reads s[1]"});
}

TEST_CASE("a race between far threads of a large launch has both in its window") {
  const Trace trace = trace_of("out[i] = in[i]; if (i == 900) out[20] = 0;");
  CHECK(trace.case_id == "b256-g4-s1");
  CHECK(trace.threads.size() == 8);
  CHECK(std::ranges::count(trace.threads, sim::Thread{3, 132}) == 1);
  CHECK(marked(trace, Mark::race) == Texts{"step 1: 20 writes out[20]"});
}

TEST_CASE("each finding has its accesses blamed, and its own step") {
  const Trace trace = trace_of(R"(__shared__ int a, b;
    a = t; __syncthreads();
    b = t; out[i] = in[i];)",
                               "b2-g2-s1");
  CHECK(trace.telling_step == 0);
  REQUIRE(trace.others.size() == 1);
  CHECK(trace.others[0].step == 1);
  for (const Step& step : trace.steps)
    CHECK(std::ranges::count(step.touches, true, &Touch::is_blamed) == 2);
}

TEST_CASE("lanes that write one element at once each keep their own value") {
  const Trace trace = trace_of(
      R"(asm volatile("st.v4.u32 [%0], {%1, 20, 30, %2};" :: "l"(out), "r"(t + 10), "r"(t + 40));)",
      "b2-g2-s1", {.threads = {0, 1}});
  std::vector<double> stored;
  for (const Touch& touch : trace.steps.at(0).touches) stored.push_back(touch.own.number);
  CHECK(stored == std::vector<double>{10, 20, 30, 40, 11, 20, 30, 41});
}

TEST_CASE("the smallest case gives way only to one that shows its accesses, or its race's harm") {
  const auto chosen = [](const std::string& body, const Focus& focus = {}) {
    return trace_sample(body, {}, focus, kSmallLab).trace.value_or(Trace{});
  };
  CHECK(chosen("if (blockDim.x > 1) out[i] = 0;").of_smallest == Drawback::no_access);
  CHECK(chosen("if (blockDim.x > 1) out[i] = 0;", {.threads = {3}}).case_id == "b4-g1-s1");
  CHECK(chosen("").case_id == "b1-g2-s1");
  CHECK(chosen("out[i] = 0;").case_id == "b1-g2-s1");

  const std::string race = "out[i] = in[i]; int first = out[0];";
  const Trace harmed = chosen(race + "if (t == 3) out[3] = first;");
  CHECK(harmed.of_smallest == Drawback::lucky_race);
  CHECK(harmed.findings.at(0).kind == check::Kind::race);
  CHECK(chosen(race + "if (t == 9) out[3] = first;").case_id == "b1-g2-s1");
}

TEST_CASE("a right kernel's trace opens at its first access") {
  CHECK(trace_of("__syncthreads(); out[i] = in[i];").telling_step == 1);
}

TEST_CASE("a fault late in a loop moves the steps that are kept") {
  const Trace trace = trace_of(R"(__shared__ int s;
    for (int k = 0; k < 200; ++k) { if (t == 0 || k == 149) s = k + t; __syncthreads(); }
    out[i] = in[i];)");
  CHECK(trace.step_count == 201);
  CHECK(trace.steps.size() == Recorder::kMostSteps);
  CHECK(marked(trace, Mark::race) == Texts{"step 150: 0 writes s[0]", "step 150: 1 writes s[0]"});
}

TEST_CASE("both sides of a race between blocks are marked, however many steps apart") {
  const Trace trace = trace_of(R"(if (i == 0) out[1] = 5;
    for (int k = 0; k < 99; ++k) __syncthreads();
    out[i] = in[i];)",
                               "b1-g2-s1", {.first_step = 0});
  CHECK(marked(trace, Mark::race) == Texts{"step 1: 0 writes out[1]"});
}

TEST_CASE("stray accesses are marked, and garbage only where it is used") {
  CHECK(marked(trace_of("out[i] = in[i - 1];"), Mark::stray) == Texts{"step 1: 0 reads in[-1]"});
  const Trace trace = trace_of(R"(__shared__ int s[8];
    volatile int unused = s[2];
    out[i] = in[i] + s[5];)");
  CHECK(marked(trace, Mark::unwritten) == Texts{"step 1: 0 reads s[5]"});
}

TEST_CASE("a vector that only the optimised build misaligns is marked") {
  const Trace trace = trace_of(
      "int2 v = *(const int2*)(in + (i == 1 ? 1 : i & ~1));\n"
      "out[i] = i == 1 ? v.x : i & 1 ? v.y : v.x;",
      "b4-g2-s1");
  CHECK(marked(trace, Mark::stray) == Texts{"step 1: 1 reads in[1]"});
}

TEST_CASE("threads at different barriers are told apart") {
  const Trace trace = trace_of("if (t % 2) __syncthreads();\nelse __syncthreads();", "b4-g2-s1");
  const std::vector<sim::Party> parties = trace.steps.at(0).halts.at(0).parties;
  REQUIRE(parties.size() == 2);
  CHECK(parties[0].lanes[0] == 0b0101);
  CHECK(parties[1].lanes[0] == 0b1010);
  CHECK(parties[1].line == sim::Line{parties[0].line.file, 3});
}

TEST_CASE("an asynchronous copy is traced where it lands, and marked where it races") {
  const Trace trace = trace_of(R"(__shared__ int s[256];
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" :: "r"(unsigned(__cvta_generic_to_shared(s + t))), "l"(in + i));
    __syncthreads();
    asm volatile("cp.async.wait_all;");
    out[i] = s[t ^ 1];)",
                               "b2-g2-s1");
  const std::vector<std::string> races = marked(trace, Mark::race);
  CHECK(std::ranges::count(races, "step 2: 0 writes s[0]") == 1);
  CHECK(std::ranges::count(races, "step 2: 1 reads s[0]") == 1);
}

TEST_CASE("an endless loop leaves a trace of bounded size") {
  const Trace trace = trace_of(R"(__shared__ int s[4096];
    for (unsigned k = 0;; ++k) { s[k % 4096] = k; if (k % 500 == 0) __syncthreads(); })");
  CHECK(trace.outputs.empty());
  CHECK(trace.steps.size() == Recorder::kMostSteps);
  CHECK(!trace.steps.back().halts.empty());
  CHECK(trace.steps.front().is_cut_short);
  CHECK(trace.steps.front().touches.size() == Recorder::kMostTouches);
}

TEST_CASE("a wrong output is traced round the thread that wrote it, or should have") {
  for (const char* body : {"out[i] = in[i] + (i == 700);", "if (i != 700) out[i] = in[i];"}) {
    const Trace trace = trace_of(body);
    CHECK(trace.outputs.at(0).wrong == std::vector<std::int64_t>{700});
    CHECK(std::ranges::count(trace.threads, sim::Thread{2, 188}) == 1);
  }
}

TEST_CASE("a shared array's numbers are read in its own type") {
  const Trace trace = trace_of(R"(__shared__ float f[2][3];
    if (t == 0) { f[t][t] = 0.0f; f[t + 1][t + 2] = f[t][t] + 1.5f; }
    out[i] = in[i];)");
  const Touch& touch = trace.steps.at(0).touches.at(2);
  CHECK(trace.arrays[touch.array].row == 3);
  CHECK(touch.index == 5);
  CHECK(touch.value.number == 1.5);
}

TEST_CASE("a thread or a step that is not there is refused, and a compile error is not traced") {
  CHECK_THROWS_AS(trace_sample("", "b1-g2-s1", {.threads = {2}}), support::UserError);
  CHECK_THROWS_AS(trace_sample("", "b1-g2-s1", {.first_step = 1}), support::UserError);
  CHECK(!trace_sample("out[i] =").trace);
}

TEST_CASE("a constant is traced as its variable, and a missing one is a finding") {
  const lab::Lab weighing{
      .id = "91-weighing", .kernel = kSampleLab.kernel, .cases = [](lab::Plan& plan) {
        plan.reported({1, 4}, [](lab::Setup& setup) {
          setup.constant("w", std::vector{100, 101, 102, 103});
          copying(setup);
        });
      }};
  const support::TemporaryFolder folder;
  const auto traced = [&](const std::string& source) {
    return trace_case(lab::Workbook(folder.path()), {&weighing, {"mine.cu", source}, 1}, {});
  };
  const Trace trace =
      traced("__constant__ int w[8];" + sample_source("out[i] = w[i];")).trace.value_or(Trace{});
  CHECK(marked(trace, Mark::none).at(6) == "step 1: 3 reads w[3]");
  CHECK(trace.steps.at(0).touches.at(6).value.number == 103);
  CHECK(std::ranges::count(trace.arrays, "w", &Array::name) == 1);
  CHECK(trace.arrays.at(trace.outputs.at(0).array).name == "out");
  CHECK(trace.outputs.at(0).wrong.empty());
  CHECK(traced(sample_source("out[i] = in[i];")).result.findings.at(0).fault ==
        check::Fault::constant_missing);
}

}  // namespace clinic::trace
