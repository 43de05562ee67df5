// What a problem's judge.cpp provides. It builds into a module that the judge loads.
#pragma once
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "contents.h"
#include "input_error.h"

namespace warplab {

// From lab.toml; course.toml may change the size.
struct Parameters {
  std::map<std::string, int> size;  // of the ranked case
  std::vector<int> variants;        // the problem decides what these mean
};

struct Case {
  std::string name;
  Call call;
  double work = 0;        // divided by seconds, this gives the lab's unit
  double operations = 0;  // the additions and multiplications of the definition; without them, there is no roofline
};

struct Expected {
  double value = 0;
  double tolerance = 0;
};

// Gives the right answer for one element of the output.
using Oracle = std::function<Expected(std::int64_t row, std::int64_t column)>;

// The labs in which a mistake can be made.
enum class Possible { anywhere, on_a_gpu, with_own_copies, with_sse2_alone, with_avx2 };

// A known mistake. Its hint is shown if it explains every element of every case that failed.
struct Suspicion {
  std::string hint;
  std::function<bool(std::int64_t row, std::int64_t column, double got)> explains;
  Possible possible = Possible::anywhere;
  // For a loose `explains`: what at least one wrong element must show.
  std::function<bool(std::int64_t row, std::int64_t column, double got)> shows{};
  bool fails_this_case = false;  // so that a file which passes it is cleared
};

// The mistake of computing what `mistaken` does.
inline Suspicion computes(std::string hint, Oracle mistaken) {
  return {std::move(hint), [mistaken = std::move(mistaken)](std::int64_t row, std::int64_t column, double got) {
            const Expected expected = mistaken(row, column);
            return std::abs(got - expected.value) <= expected.tolerance;
          }};
}

// The options of `warplab run`.
struct FileRequest {
  std::filesystem::path input;
  std::optional<std::string> filter;
  std::optional<int> size;
};

struct FileCase {
  std::string name;
  Contents contents;
  // Turns the output buffer into the bytes of the output file.
  std::function<std::string(std::span<const std::byte>)> encode;
};

// Where an output element lies in a picture.
struct Pixel {
  std::int64_t x;
  std::int64_t y;
  int channel = -1;  // 0, 1 or 2 for red, green or blue; otherwise it is grey
};

struct Problem {
  // The key may decide scalars and fills, but never the number of cases or their extents.
  std::vector<Case> (*small_cases)(const Parameters&, Key);   // smallest first
  std::vector<Case> (*ranked_cases)(const Parameters&, Key);  // their times are added
  // The oracle may refer to the contents, which outlive it. Each thread makes one of its own.
  Oracle (*oracle)(const Contents&);
  // Names an output element in the problem's own coordinates.
  std::string (*position)(const Call&, std::int64_t row, std::int64_t column);
  // Null when the problem has no file format.
  FileCase (*read_file)(const Parameters&, const FileRequest&) = nullptr;
  // The same list for every case, likeliest first. May be null.
  std::vector<Suspicion> (*suspicions)(const Contents&) = nullptr;
  // Null when the output is no picture.
  Pixel (*pixel)(const Call&, std::int64_t row, std::int64_t column) = nullptr;
  // What the oracle gives for whole rows, from `first_row` on, until `answers` is full. Several threads call it at
  // once. Null when the oracle is fast enough to be asked for every element of the ranked size.
  void (*whole_rows)(const Contents&, std::int64_t first_row, std::span<Expected> answers) = nullptr;
};

}  // namespace warplab

extern "C" const warplab::Problem warplab_problem;
