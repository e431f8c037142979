#include "course/lms_names.hpp"

#include <doctest/doctest.h>
#include "support/dates.hpp"

using namespace clinic::course;

namespace {

std::string told(const std::optional<Upload>& upload) {
  if (!upload) return "none";
  const Person& owner = upload->owners.at(0);
  return owner.id + '|' + owner.name + '|' + upload->name + (upload->late ? "|late" : "");
}

}  // namespace

TEST_CASE("Canvas's names") {
  CHECK(told(canvas_upload("sampleada_4101_880017_scan.cu")) == "4101|sampleada|scan.cu");
  CHECK(told(canvas_upload("sampleada_LATE_4101_880017_a_1_2_b.cu")) ==
        "4101|sampleada|a_1_2_b.cu|late");
  CHECK(told(canvas_upload("LATE_anon_x7Kp2_880017_scan.cu")) == "anon_x7Kp2||scan.cu|late");
  CHECK(told(canvas_upload("sampleada_4101_text.html")) == "4101|sampleada|text.html");
  CHECK(told(canvas_upload("scan.cu")) == "none");
}

TEST_CASE("Canvas's user id is told from a number in a group's or a file's name") {
  CHECK(told(canvas_upload("team_7_4101_880017_scan.cu")) == "4101|team_7|scan.cu");
  CHECK(told(canvas_upload("ada_4101_880017_03_scan.cu")) == "4101|ada|03_scan.cu");
  CHECK(told(canvas_upload("team_2031_4101_880017_scan.cu", {"4101"})) == "4101|team_2031|scan.cu");
  CHECK(told(canvas_upload("ada_7_4101_880017_scan.cu", {"7"})) == "7|ada|880017_scan.cu");
}

TEST_CASE("Moodle's names") {
  CHECK(told(moodle_upload("Ada Sample_5531_assignsubmission_file")) == "5531|Ada Sample|");
  CHECK(told(moodle_upload("Ada Sample_5531_assignsubmission_file_")) == "5531|Ada Sample|");
  CHECK(told(moodle_upload("Ada Sample_5531_assignsubmission_file_a_1.cu")) ==
        "5531|Ada Sample|a_1.cu");
  CHECK(told(moodle_upload("Default group_assignsubmission_file")) ==
        "Default group|Default group|");
}

TEST_CASE("Brightspace's names") {
  const auto upload = brightspace_upload("61207-33410 - Ada Sample-Two - Mar 4, 2031 907 PM");
  REQUIRE(told(upload) == "61207|Ada Sample-Two|");
  CHECK(upload->time == clinic::support::parse_time("2031-03-04 21:07"));
  const auto flat =
      brightspace_upload("61207-33410 - as2031 - Ada Sample - Mar 4, 2031 1207 AM - a - b.cu");
  REQUIRE(told(flat) == "61207|Ada Sample|a - b.cu");
  CHECK(flat->owners[0].login == "as2031");
  CHECK(flat->time == clinic::support::parse_time("2031-03-04 00:07"));
}

TEST_CASE("Blackboard's receipt names the owner and the files, but not a classmate's") {
  const std::string stem = "Lab_3_a_sample_attempt_2031-03-04-21-07-55";
  const std::string other = "Lab_3_bo_attempt_2031-03-04-21-07-55_scan.cu";
  const auto uploads = blackboard_attempt(
      *blackboard_upload(stem + ".txt"),
      "Naam: Ada Sample (a_sample)\r\n\tBestand: " + other + "\r\n\tBestand: odd.cu\r\n",
      {stem + ".txt", stem + "_scan.cu", "odd.cu", other});
  REQUIRE(uploads.size() == 3);
  CHECK(told(uploads[1]) == "a_sample|Ada Sample|scan.cu");
  CHECK(told(uploads[2]) == "a_sample|Ada Sample|odd.cu");
}

TEST_CASE("Gradescope's index keeps leading zeros, groups, and submissions with no submitter") {
  const auto uploads = gradescope_uploads(R"(---
submission_1:
  :submitters:
  - :name: Ada Sample
    :sid: '0042'
  - :name: Bo Sample
    :sid:
    :email: bo@example.edu
  :created_at: 1970-01-01 00:01:00.123456000 Z
  :history:
  - :created_at: 1970-01-01 00:00:01.000000000 Z
submission_2:
  :submitters:
)");
  REQUIRE(uploads.size() == 2);
  CHECK(told(uploads[0]) == "0042|Ada Sample|");
  CHECK(uploads[0].owners.at(1).id == "bo@example.edu");
  CHECK(uploads[0].time == 60);
  CHECK(told(uploads[1]) == "submission_2||");
}
