#include "grader/check/diagnosis.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "grader/check/comparison.h"

namespace warplab {
namespace {

constexpr double half_precision_in_tolerances = 1 << 14;
constexpr std::int64_t most_in_one_block = 4096;
constexpr std::int64_t longest_tile_side = 256;

template <class Test>
bool holds_everywhere(const Buffer& buffer, std::span<const std::byte> output, Test test) {
  for (std::int64_t row = 0; row < buffer.extent.rows; ++row) {
    for (std::int64_t column = 0; column < buffer.extent.columns; ++column) {
      if (!test(row, column, exact_value(buffer.type, output.data(), row * buffer.extent.pitch + column))) return false;
    }
  }
  return true;
}

Suspicion garbage_added(const Contents& contents, const Oracle& oracle) {
  return {"the output's old contents were added in; it starts as garbage, not as zeros.",
          [&contents, &oracle](std::int64_t row, std::int64_t column, double got) {
            const Buffer& output = contents.call().output();
            const auto garbage = static_cast<double>(garbage_at(contents, row * output.extent.pitch + column));
            const double sum = oracle(row, column).value + garbage;
            if (output.is_input()) return false;
            if (is_floating(output.type))
              return std::abs(got - sum) <= (output.type == Type::f16 ? 1e-2 : 1e-4) * std::abs(garbage);
            // As doubles, 64-bit values have lost their last bits.
            const int bits = 8 * static_cast<int>(output.element_bytes());
            return std::abs(std::remainder(got - sum, std::ldexp(1, bits))) < std::ldexp(1, bits - 50);
          }};
}

bool can_be_made_in(const Lab& lab, Possible possible) {
  const auto has = [&](const char* feature) {
    return std::count(lab.cpu_features.begin(), lab.cpu_features.end(), feature) != 0;
  };
  switch (possible) {
    case Possible::on_a_gpu:
      return lab.cuda();
    case Possible::with_own_copies:
      return lab.execution == Execution::gpu_host_pointers;
    case Possible::with_sse2_alone:
      return has("sse2") && !has("avx2");
    case Possible::with_avx2:
      return has("avx2");
    default:
      return true;
  }
}

// Whether the output would be right if the scalars, or some of the inputs, were still those of the first call.
bool is_right_for_older_inputs(const Problem& problem, const Contents& first, const Contents& now,
                               std::span<const std::byte> output) {
  const std::vector<int> inputs = now.call().indices_where(&Buffer::is_input);
  for (int index = 0; index < now.call().buffer_count(); ++index) {
    if (first.call().buffer(index).extent != now.call().buffer(index).extent) return false;
  }
  // A bit for each input that is old, and the highest for the scalars.
  for (unsigned old = 1; old < 2U << inputs.size(); ++old) {
    Contents mixed((old >> inputs.size() != 0 ? first : now).call().about(now.call().output_index()), now.key());
    for (std::size_t bit = 0; bit < inputs.size(); ++bit) {
      const Buffer& input = now.call().buffer(inputs[bit]);
      Bytes bytes(input.bytes());
      ((old >> bit & 1) != 0 ? first : now).copy(inputs[bit], 0, bytes);
      mixed.give(input.name.view(), std::move(bytes));
    }
    if (holds_everywhere(now.call().output(), output, computes("", problem.oracle(mixed)).explains)) return true;
  }
  return false;
}

}  // namespace

Diagnosis::Squared Diagnosis::squared_side(const Call& call, std::int64_t rows, std::int64_t columns) const {
  if (rows == 0) return Squared::neither;
  const auto pixel = [&](std::int64_t row, std::int64_t column) {
    return lab_.problem->pixel == nullptr ? Pixel{column, row} : lab_.problem->pixel(call, row, column);
  };
  const Pixel last = pixel(call.output().extent.rows - 1, call.output().extent.columns - 1);
  const Pixel written = pixel(rows - 1, columns - 1);
  const auto is_rounded_up = [](std::int64_t to, std::int64_t from) {
    return to >= from && to < from + longest_tile_side;
  };
  if (written.y == last.y && written.x < last.x && is_rounded_up(written.x, last.y)) return Squared::width;
  if (written.x == last.x && written.y < last.y && is_rounded_up(written.y, last.x)) return Squared::height;
  return Squared::neither;
}

Diagnosis::Failure Diagnosis::summarise(const Contents& contents, const Oracle& oracle,
                                        std::span<const std::byte> output) const {
  const Buffer& buffer = contents.call().output();
  Failure failure{buffer.extent.rows * buffer.extent.columns};
  std::int64_t written = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  holds_everywhere(buffer, output, [&](std::int64_t row, std::int64_t column, long double got) {
    const Expected expected = oracle(row, column);
    const double error = std::isnan(got) ? INFINITY : static_cast<double>(std::abs(got - expected.exact()));
    const bool changed = got != garbage_at(contents, row * buffer.extent.pitch + column);
    failure.right += error <= expected.tolerance ? 1 : 0;
    failure.unwritten += error > expected.tolerance && !changed ? 1 : 0;
    failure.exact = failure.exact && expected.tolerance == 0;
    failure.worst_error = std::max(failure.worst_error, expected.tolerance == 0 ? error : error / expected.tolerance);
    written += changed ? 1 : 0;
    rows = changed ? std::max(rows, row + 1) : rows;
    columns = changed ? std::max(columns, column + 1) : columns;
    return true;
  });
  // One written byte in 256 equals its garbage.
  failure.only_tail = 10 * written >= 9 * rows * columns;
  failure.squared = squared_side(contents.call(), rows, columns);
  failure.written = written;
  failure.rectangle = rows * columns;
  failure.narrow = buffer.element_bytes() <= 2;
  return failure;
}

std::vector<Suspicion> Diagnosis::suspicions_for(const Contents& contents, const Oracle& oracle) {
  std::vector<Suspicion> suspicions =
      lab_.problem->suspicions == nullptr ? std::vector<Suspicion>{} : lab_.problem->suspicions(contents);
  suspicions.insert(suspicions.begin(), garbage_added(contents, oracle));
  for (std::size_t index = standings_.size(); index < suspicions.size(); ++index) {
    const Suspicion& suspicion = suspicions[index];
    standings_.push_back({suspicion.hint, !can_be_made_in(lab_, suspicion.possible), !suspicion.shows});
  }
  return suspicions;
}

void Diagnosis::add_pass(const Contents& contents) {
  ++passed_;
  if (failures_.empty()) {
    first_passes_.push_back(contents);
  } else {
    refute_by_pass(contents);
  }
}

void Diagnosis::refute_by_pass(const Contents& contents) {
  const Oracle oracle = lab_.problem->oracle(contents);
  const std::vector<Suspicion> suspicions = suspicions_for(contents, oracle);
  for (std::size_t index = 0; index < suspicions.size(); ++index)
    standings_[index].refuted |= suspicions[index].fails_this_case;
}

void Diagnosis::add_failure(const Contents& contents, std::span<const std::byte> output) {
  const std::vector<Contents> passes = std::exchange(first_passes_, {});
  for (const Contents& pass : passes) refute_by_pass(pass);
  const Buffer& buffer = contents.call().output();
  const Oracle oracle = lab_.problem->oracle(contents);
  const Suspicion right = computes("", oracle);
  const std::vector<Suspicion> suspicions = suspicions_for(contents, oracle);
  for (std::size_t index = 0; index < suspicions.size(); ++index) {
    Standing& standing = standings_[index];
    standing.refuted = standing.refuted || !holds_everywhere(buffer, output, suspicions[index].explains);
    if (standing.refuted || standing.shown) continue;
    standing.shown = !holds_everywhere(buffer, output, [&](std::int64_t row, std::int64_t column, double got) {
      return right.explains(row, column, got) || !suspicions[index].shows(row, column, got);
    });
  }
  if (!passes.empty()) keeps_first_inputs_ = is_right_for_older_inputs(*lab_.problem, passes.front(), contents, output);
  failures_.push_back(summarise(contents, oracle, output));
}

bool Diagnosis::nothing_written() const {
  return passed_ == 0 &&
         std::all_of(failures_.begin(), failures_.end(), [](const Failure& failure) { return failure.written == 0; });
}

std::string Diagnosis::unwritten_hint() const {
  const auto any = [&](auto test) { return std::any_of(failures_.begin(), failures_.end(), test); };
  if (nothing_written()) return "nothing is written to the output yet.";
  const Failure& largest = *std::max_element(
      failures_.begin(), failures_.end(), [](const Failure& a, const Failure& b) { return a.elements < b.elements; });
  if (any([](const Failure& failure) { return !failure.only_tail; })) return "";
  const auto some = [&](Squared side) { return any([=](const Failure& failure) { return failure.squared == side; }); };
  if (some(Squared::width) && some(Squared::height) && !some(Squared::neither)) {
    return std::string(
               "the longer side is written only about as far as the shorter one is long: are the two swapped in ") +
           (lab_.cuda() ? "the grid?" : "the loops?");
  }
  if (!lab_.cuda())
    return "only the tail is unwritten: do the loops reach the end, and finish what does not fill a whole step?";
  const bool has_stopped_growing = any([&](const Failure& failure) {
    return 2 * failure.elements <= largest.elements && failure.rectangle >= largest.rectangle;
  });
  if (has_stopped_growing && largest.written <= most_in_one_block && 4 * largest.written < largest.elements)
    return "a larger case gets no more elements written: is blockIdx in the index, and does the grid grow with the "
           "size?";
  return "only the tail is unwritten: do the grid and the guards reach the end, also where it does not fill a whole "
         "block or step?";
}

std::string Diagnosis::hint() const {
  if (failures_.empty()) return "";
  const auto all = [&](auto test) { return std::all_of(failures_.begin(), failures_.end(), test); };
  const bool only_unwritten =
      all([](const Failure& failure) { return failure.right + failure.unwritten == failure.elements; });
  if (std::string hint = only_unwritten ? unwritten_hint() : ""; !hint.empty()) return hint;
  if (keeps_first_inputs_ && !only_unwritten)
    return "a later call still uses what the first was given: is something uploaded or computed on the first call "
           "only?";
  for (const Standing& standing : standings_) {
    if (!standing.refuted && standing.shown) return standing.hint;
  }
  if (only_unwritten) return "";
  if (all([](const Failure& failure) { return failure.narrow && failure.exact && failure.worst_error <= 1; })) {
    return "every wrong value is off by one: check how you round.";
  }
  const auto imprecise = std::count_if(failures_.begin(), failures_.end(), [](const Failure& failure) {
    return !failure.exact && failure.worst_error < half_precision_in_tolerances;
  });
  return 2 * static_cast<std::size_t>(imprecise) > failures_.size()
             ? "the values are close, but computed with less precision than FP32."
             : "";
}

}  // namespace warplab
