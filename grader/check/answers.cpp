#include "grader/check/answers.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "common/files.h"
#include "grader/base/cores.h"
#include "grader/base/parallel.h"

namespace warplab {
namespace {

constexpr std::int64_t elements_per_piece = 1 << 19;

// Elements of an output, counted row by row without the padding.
struct Piece {
  std::int64_t first;
  std::int64_t count;
};

std::vector<Piece> pieces_of(const Extent& extent, bool of_whole_rows) {
  const std::int64_t total = extent.rows * extent.columns;
  const std::int64_t size = of_whole_rows
                                ? std::max<std::int64_t>(1, elements_per_piece / extent.columns) * extent.columns
                                : elements_per_piece;
  std::vector<Piece> pieces;
  for (std::int64_t first = 0; first < total; first += size) pieces.push_back({first, std::min(size, total - first)});
  return pieces;
}

// Calls `visit` with a row, a first column and a count, for each part of a row that the piece holds.
template <class Visit>
void for_each_run(const Extent& extent, const Piece& piece, Visit visit) {
  for (std::int64_t at = piece.first, count = 0; at < piece.first + piece.count; at += count) {
    count = std::min(extent.columns - at % extent.columns, piece.first + piece.count - at);
    visit(at / extent.columns, at % extent.columns, count);
  }
}

std::vector<Expected> expected_in(const Problem& problem, const Contents& contents, const Piece& piece) {
  const Extent& extent = contents.call().output().extent;
  std::vector<Expected> expected(piece.count);
  if (problem.whole_rows != nullptr) {
    problem.whole_rows(contents, piece.first / extent.columns, expected);
    return expected;
  }
  const Oracle oracle = problem.oracle(contents);
  auto next = expected.begin();
  for_each_run(extent, piece, [&](std::int64_t row, std::int64_t column, std::int64_t count) {
    for (std::int64_t step = 0; step < count; ++step) *next++ = oracle(row, column + step);
  });
  return expected;
}

// What a type's values are compared in. Only 64-bit integers need the slower long double.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, long double, double>;

// What the bounds of a type's right values are kept in.
template <class T>
using Bound = std::conditional_t<std::is_same_v<T, Half>, float, T>;

template <class T>
Wide<T> wide_value(const Expected& expected) {
  return static_cast<Wide<T>>(expected.value) + expected.remainder;
}

// The least and the greatest value of the type within the tolerance. The first is the greater if there is none.
template <class T>
std::pair<T, T> range_of(const Expected& expected) {
  using Limits = std::numeric_limits<T>;
  const auto low = std::max<Wide<T>>(wide_value<T>(expected) - expected.tolerance, Limits::lowest());
  const auto high = std::min<Wide<T>>(wide_value<T>(expected) + expected.tolerance, Limits::max());
  if (!(low <= high)) return {Limits::max(), Limits::lowest()};
  const auto lowest = static_cast<T>(low);
  const auto highest = static_cast<T>(high);
  if constexpr (Limits::is_integer) {
    return {lowest < low ? lowest + 1 : lowest, highest > high ? highest - 1 : highest};
  } else {
    return {lowest < low ? std::nextafter(lowest, Limits::max()) : lowest,
            highest > high ? std::nextafter(highest, Limits::lowest()) : highest};
  }
}

template <class T>
T element_at(const std::byte* bytes, std::int64_t position) {
  T value;
  std::memcpy(&value, bytes + position * sizeof value, sizeof value);
  return value;
}

int core_count() { return static_cast<int>(allowed_cores().size()); }

// `found` is in the order of the pieces.
Mismatches sum_of(const std::vector<Mismatches>& found) {
  Mismatches all;
  for (const Mismatches& some : found)
    all = {all.count + some.count, all.unwritten + some.unwritten, all.count > 0 ? all.first : some.first};
  return all;
}

// Counts the elements of a run of the output whose position and value `is_right` refuses. It is asked in order.
template <class T, class Test>
void compare_run(Mismatches& mismatches, const Contents& contents, const std::byte* output, std::int64_t first,
                 std::int64_t count, Test is_right) {
  std::vector<T> garbage;
  for (std::int64_t at = first; at < first + count; ++at) {
    const T got = element_at<T>(output, at);
    if (is_right(at, got)) continue;
    if (garbage.empty()) {
      garbage.resize(count);
      contents.elements<T>(contents.call().output().name.view()).read(first, 1, garbage);
    }
    if (mismatches.count++ == 0) mismatches.first = at;
    if (got == garbage[at - first]) ++mismatches.unwritten;
  }
}

}  // namespace

Mismatches mismatches_in(const Problem& problem, const Contents& contents, std::span<const std::byte> output,
                         StopToken stop) {
  const Buffer& buffer = contents.call().output();
  // The oracle is the problem's definition, so it is asked wherever that is quick.
  Problem asked = problem;
  if (output.size() < mebibyte) asked.whole_rows = nullptr;
  const std::vector<Piece> pieces = pieces_of(buffer.extent, asked.whole_rows != nullptr);
  std::vector<Mismatches> found(pieces.size());
  for_each_parallel(pieces.size(), core_count(), [&](std::size_t index) {
    stop.throw_if_stopped();
    const std::vector<Expected> answers = expected_in(asked, contents, pieces[index]);
    const Expected* next = answers.data();
    const auto is_right = [&]<class T>(std::int64_t /*position*/, T got) {
      const Expected& expected = *next++;
      return std::abs(got - wide_value<T>(expected)) <= expected.tolerance;  // never true of NaN
    };
    for_each_run(buffer.extent, pieces[index], [&](std::int64_t row, std::int64_t column, std::int64_t count) {
      visit_type(buffer.type, [&]<class T>(T /*element*/) {
        compare_run<T>(found[index], contents, output.data(), row * buffer.extent.pitch + column, count, is_right);
      });
    });
  });
  return sum_of(found);
}

Answers::Answers(const Problem& problem, Contents contents, StopToken stop) {
  contents.store_inputs();
  const Buffer& output = contents.call().output();
  const std::size_t bound_bytes = visit_type(output.type, []<class T>(T /*element*/) { return sizeof(Bound<T>); });
  lowest_.resize(output.extent.rows * output.extent.pitch * bound_bytes);
  highest_.resize(lowest_.size());
  const std::vector<Piece> pieces = pieces_of(output.extent, problem.whole_rows != nullptr);
  for_each_parallel(pieces.size(), core_count(), [&](std::size_t index) {
    stop.throw_if_stopped();
    const std::vector<Expected> expected = expected_in(problem, contents, pieces[index]);
    visit_type(output.type, [&]<class T>(T /*element*/) {
      auto next = expected.begin();
      for_each_run(output.extent, pieces[index], [&](std::int64_t row, std::int64_t column, std::int64_t count) {
        for (std::int64_t at = row * output.extent.pitch + column; count-- > 0; ++at) {
          const auto [lowest, highest] = range_of<Bound<T>>(*next++);
          std::memcpy(&lowest_[at * sizeof lowest], &lowest, sizeof lowest);
          std::memcpy(&highest_[at * sizeof highest], &highest, sizeof highest);
        }
      });
    });
  });
  if (std::memcmp(lowest_.data(), highest_.data(), lowest_.size()) == 0) highest_ = Bytes();
}

Mismatches Answers::mismatches_in(const Contents& contents, std::span<const std::byte> output) const {
  const Buffer& buffer = contents.call().output();
  const std::vector<Piece> pieces = pieces_of(buffer.extent, false);
  const std::byte* const highest = (highest_.empty() ? lowest_ : highest_).data();
  std::vector<Mismatches> found(pieces.size());
  for_each_parallel(pieces.size(), core_count(), [&](std::size_t index) {
    for_each_run(buffer.extent, pieces[index], [&](std::int64_t row, std::int64_t column, std::int64_t count) {
      visit_type(buffer.type, [&]<class T>(T /*element*/) {
        const std::int64_t first = row * buffer.extent.pitch + column;
        if (highest_.empty() && std::is_same_v<T, Bound<T>> &&
            std::memcmp(&output[first * sizeof(T)], &lowest_[first * sizeof(T)], count * sizeof(T)) == 0)
          return;
        compare_run<T>(found[index], contents, output.data(), first, count, [&](std::int64_t at, T got) {
          // Never true of NaN.
          return got >= element_at<Bound<T>>(lowest_.data(), at) && got <= element_at<Bound<T>>(highest, at);
        });
      });
    });
  });
  return sum_of(found);
}

std::shared_ptr<const Answers> AnswerCache::answers_for(const Problem& problem, const Contents& contents,
                                                        StopToken stop) {
  Entry entry{{&problem, contents.key(), contents.call().output_index(), contents.call().output().bytes()}, {}};
  {
    const std::lock_guard lock(mutex_);
    const auto known =
        std::find_if(entries_.begin(), entries_.end(), [&](const Entry& each) { return each.asked == entry.asked; });
    if (known == entries_.end()) {
      // The first thread to ask works them out, and the others wait for it.
      entry.answers = std::async(std::launch::deferred, [&problem, contents, stop] {
        return std::make_shared<const Answers>(problem, contents, stop);
      });
    } else {
      entry = *known;
      entries_.erase(known);
    }
    entries_.push_front(entry);
    if (entries_.size() > most_entries_) entries_.pop_back();
  }
  try {
    return entry.answers.get();
  } catch (const Interrupted&) {
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [&](const Entry& each) { return each.asked == entry.asked; });
    throw;
  }
}

}  // namespace warplab
