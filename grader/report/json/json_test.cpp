#include "report/json/json.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/sample_results.hpp"

using namespace clinic;
using namespace clinic::report;
using Json = nlohmann::json;

TEST_CASE("the JSON has the fields that scripts rely on") {
  const Json json = Json::parse(to_json(sample_failure()));
  const Json promised = Json::parse(R"({
    "schema": 1, "lab": "07-sample", "verdict": "fail", "score": 10, "seed": 4,
    "backends": ["gpu", "sim"], "cases": {"run": 4, "failed": 1},
    "findings": [{"kind": "race", "line": 1, "case": "b2", "other_lines": [], "count": 1,
                  "message": "race on sum[0]: Nothing orders the two.", "gpu_only": false,
                  "sites": [{"lines": [1], "block": null, "thread": null}], "element": null}],
    "notes": ["line 1: x is unused"], "problem": null, "counts": null})");
  for (const auto& field : promised.items()) CHECK(json.at(field.key()) == field.value());
  CHECK(json["checks"][0]["earned"] == 10);
  CHECK(json["checks"][1]["earned"] == 0);
  CHECK(json["evidence"][0]["elements"][1]["got"] == "-2.5");
}

TEST_CASE("what is absent is null, and the problem is also a note") {
  const Json json =
      Json::parse(to_json(grade::Result{.findings = {{}}, .problem = "the GPU is lost."}));
  CHECK(json["verdict"] == "not-graded");
  CHECK(json["score"].is_null());
  CHECK(json["findings"][0]["line"].is_null());
  CHECK(json["backends"] == Json::array({"sim"}));
  CHECK(json["notes"] == Json::array({"the GPU is lost."}));
}

TEST_CASE("several results make an array") {
  const Json json = Json::parse(to_json(std::vector{sample_failure(), sample_pass()}));
  REQUIRE(json.size() == 2);
  CHECK(json[1]["counts"]["reference"]["atomics"] == 4);
  CHECK(json[1]["microseconds"]["submission"] == 1250.0);
}

TEST_CASE("a whole program has a verdict, findings and notes") {
  const ProgramResult result{
      .findings = {{sample_failure().findings[0], {{"00-sample", "Sample"}}}}, .exit_status = 2};
  const Json json = Json::parse(to_json(result));
  CHECK(json["verdict"] == "fail");
  CHECK(json["findings"][0]["labs"] == Json::array({"00-sample"}));
  CHECK(json["exit_status"] == 2);
  CHECK(json["signal"].is_null());
  CHECK(json["schema"] == 1);
  CHECK(json["findings"][0]["kind"] == "race");
  CHECK(json["notes"] == Json::array());
}

TEST_CASE("any bytes that a kernel prints leave the JSON valid and plain") {
  const std::string text =
      to_json(grade::Result{.printed = "\",\"verdict\":\"pass\x1b\xc2\x9b\xff"});
  CHECK(std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
  CHECK(Json::parse(text)["verdict"] == "not-graded");
}
