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
  double remainder = 0;  // what `value` is too coarse to hold

  // For 64-bit integers, which a double holds only up to 2^53.
  static Expected exactly(long double integer) {
    const auto value = static_cast<double>(integer);
    return {value, 0, static_cast<double>(integer - value)};
  }

  long double exact() const { return static_cast<long double>(value) + remainder; }
  bool admits(long double got) const { return std::abs(got - exact()) <= tolerance; }  // never true of NaN
};

// Gives the right answer for one element of an output.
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
  // For the output that `call().output()` names. The oracle may refer to the contents, which outlive it. Each thread
  // makes one of its own, and so does each timed call, so making one must be quick. Null if `verify` judges all.
  Oracle (*oracle)(const Contents&) = nullptr;
  // Names an output element in the problem's own coordinates. Null for name[column] or name[row][column].
  std::string (*position)(const Call&, std::int64_t row, std::int64_t column) = nullptr;
  // Null when the problem has no file format.
  FileCase (*read_file)(const Parameters&, const FileRequest&) = nullptr;
  // The same list for every case, likeliest first. May be null.
  std::vector<Suspicion> (*suspicions)(const Contents&) = nullptr;
  // Null when the output is no picture.
  Pixel (*pixel)(const Call&, std::int64_t row, std::int64_t column) = nullptr;
  // What the oracle gives for whole rows, from `first_row` on, until `answers` is full. Several threads call it at
  // once. Null when the oracle is fast enough to be asked for every element of the ranked size.
  void (*whole_rows)(const Contents&, std::int64_t first_row, std::span<Expected> answers) = nullptr;
  // For faults that need size, smallest first: several tiles of 256 each way, round and odd, and one case of over a
  // million elements. The emulator runs them whole, so keep them to about 50 million operations each. May be null.
  std::vector<Case> (*middle_cases)(const Parameters&, Key) = nullptr;
  // Gives the inputs that no fill can draw. They must follow from the contents' call and key alone. May be null.
  void (*generate)(Contents&) = nullptr;
  // Says what is wrong with the outputs, if anything is. It sees them whole, once those that have an oracle are right.
  // `after` holds whatever the student's code has written, so check an index before using it. May be null.
  std::optional<std::string> (*verify)(const Contents& before, const Contents& after) = nullptr;

  Contents contents_for(const Call& call, Key key) const {
    Contents contents(call, key);
    if (generate != nullptr) generate(contents);
    return contents;
  }
};

}  // namespace warplab

extern "C" const warplab::Problem warplab_problem;
