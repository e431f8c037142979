#pragma once

#include <nlohmann/json.hpp>

namespace clinic {

// Use only this kind of value: each kind adds seconds to the build of every library that has it.
// Its objects keep their keys in order, so adding a key moves the other values.
using Json = nlohmann::ordered_json;

// For a user's program. It is ASCII, so that a student's bytes can neither spoil the encoding nor
// steer a terminal.
inline std::string dump(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace clinic
