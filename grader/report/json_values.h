// Results and their parts as the documented JSON has them, and back. What is stored uses the same form, so a later
// release can read it. The readers throw nlohmann::json::exception or InputError.
#pragma once
#include <nlohmann/json.hpp>

#include "grader/model/leaderboard.h"

namespace warplab {

using JsonValue = nlohmann::ordered_json;

// Of the JSON documents. A results folder has a format of its own.
inline constexpr int json_format = 1;

// Six significant digits are more than any clock here can give.
double rounded(double value);
// A whole number has no decimal point.
JsonValue amount(double value);
JsonValue text_or_null(const std::string& text);
// Empty for a null or absent field.
std::string text_at(const JsonValue& object, const char* field);
std::optional<std::string> optional_text_at(const JsonValue& object, const char* field);
std::string compact_text(const JsonValue& value);

JsonValue json_of(const std::optional<Timing>& timing);
// `file` is named if the finding has no line.
JsonValue json_of(const Finding& finding, const std::string& file);
JsonValue json_of(const Result& result);  // without its timing
JsonValue json_of(const Machine& machine);
JsonValue json_of(const Identity& identity);
JsonValue json_of(const std::optional<Score>& score);

// With the timing, and the fields that only the grader needs.
JsonValue stored_json_of(const Result& result);

std::optional<Timing> timing_from(const JsonValue& json);
Finding finding_from(const JsonValue& json);
// A field that is absent keeps its default.
Result result_from(const JsonValue& json);
Machine machine_from(const JsonValue& json);
Identity identity_from(const JsonValue& json);
// From an entry of leaderboard.json.
std::optional<Score> score_from(const JsonValue& entry);

}  // namespace warplab
