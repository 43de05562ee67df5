#include "judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/files.h"
#include "common/problem.h"

namespace warplab {
namespace {

// Dense, and small enough that the residual's standard deviation is about 37, so that few outputs are clamped.
Fill dense(int size) { return Fill::between(-8192 / size, 8192 / size); }

Fill sparse(Fill fill, unsigned kept_of_256) {
  fill.kept_of_256 = kept_of_256;
  return fill;
}

Case make_case(int size, int blocks, const Fill& coeffs, const char* remark = "") {
  const Extent extent{blocks, std::int64_t{size} * size};
  const Fill bytes = Fill::between(0, 255);
  return {
      fmt::format("{0} block{1} of {2}x{2}{3}", blocks, blocks == 1 ? "" : "s", size, remark),
      Call({{"coeffs", Type::i16, extent, coeffs}, {"pred", Type::u8, extent, bytes}, {"out", Type::u8, extent, bytes}},
           {{"size", {size}}, {"blocks", {blocks}}}),
      static_cast<double>(blocks), 4.0 * size * size * size * blocks};
}

std::vector<Case> small_cases(const Parameters& parameters, Key /*key*/) {
  std::vector<Case> cases;
  for (const int size : parameters.variants) {
    for (const int blocks : {1, 2, 3, 7, 9, 33}) cases.push_back(make_case(size, blocks, dense(size)));
    cases.push_back(make_case(size, 4, sparse(Fill::between(-2000, 2000), 8), ", sparse"));
    // Inputs like these show the clip between the passes, but only in the few outputs that are not clamped.
    const int blocks = 5 * 1024 / (size * size);
    cases.push_back(make_case(size, blocks, Fill::between(-32768, 32767), ", all of int16"));
    cases.push_back(make_case(size, blocks, Fill::either(-32768, 32767), ", extreme values"));
    if (size < 32) cases.push_back(make_case(size, 1024 * 32 / (size * size) + 1, dense(size)));
  }
  std::stable_sort(cases.begin(), cases.end(), [](const Case& left, const Case& right) {
    return left.call.output().bytes() < right.call.output().bytes();
  });
  return cases;
}

std::vector<Case> middle_cases(const Parameters& parameters, Key /*key*/) {
  std::vector<Case> cases;
  for (const int size : parameters.variants) cases.push_back(make_case(size, 512, dense(size)));
  for (const int size : parameters.variants)
    cases.push_back(make_case(size, (1 << 20) / (size * size) + 7, dense(size)));
  return cases;
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key /*key*/) {
  std::vector<Case> cases;
  for (const int size : parameters.variants) {
    cases.push_back(make_case(size, parameters.size.at("blocks") * (32 / size) * (32 / size), dense(size)));
  }
  return cases;
}

class Transform {
 public:
  explicit Transform(const Contents& contents)
      : coeffs_(contents.elements<std::int16_t>("coeffs")),
        pred_(contents.elements<std::uint8_t>("pred")),
        size_(contents.call().scalar("size")) {
    for (int k = 0; k < size_; ++k) {
      for (int x = 0; x < size_; ++x) matrix_[k][x] = hevc::matrix_entry(k * 32 / size_, x);
    }
  }

  Expected operator()(std::int64_t block, std::int64_t sample) {
    const std::int64_t start = block * size_ * size_;
    const std::int64_t y = sample / size_;
    if (row_start_ != start + y * size_) transform_columns(start, y);
    int sum = 2048;
    for (int k = 0; k < size_; ++k) sum += row_[k] * matrix_[k][sample % size_];
    return {static_cast<double>(std::clamp(pred_[start + sample] + (sum >> 12), 0, 255))};
  }

 private:
  // Row y of the first pass. It is kept, since the next element asked for is usually in the same row.
  void transform_columns(std::int64_t start, std::int64_t y) {
    if (std::exchange(block_start_, start) != start)
      coeffs_.read(start, 1, std::span(block_).first(static_cast<std::size_t>(size_) * size_));
    for (int x = 0; x < size_; ++x) {
      int sum = 64;
      for (std::int64_t k = 0; k < size_; ++k) sum += matrix_[k][y] * block_[k * size_ + x];
      row_[x] = std::clamp(sum >> 7, -32768, 32767);
    }
    row_start_ = start + y * size_;
  }

  Elements<std::int16_t> coeffs_;
  Elements<std::uint8_t> pred_;
  int size_;
  std::array<std::array<int, 32>, 32> matrix_{};
  std::array<int, 32> row_{};
  std::int64_t row_start_ = -1;
  std::array<std::int16_t, std::size_t{32} * 32> block_{};  // its coefficients
  std::int64_t block_start_ = -1;
};

Oracle oracle(const Contents& contents) { return Transform(contents); }

// Eight blocks to a row.
Pixel pixel(const Call& call, std::int64_t block, std::int64_t sample) {
  const int size = call.scalar("size");
  return {block % 8 * size + sample % size, block / 8 * size + sample / size};
}

std::string position(const Call& call, std::int64_t block, std::int64_t sample) {
  const int size = call.scalar("size");
  return fmt::format("block {}, sample (x {}, y {})", block, sample % size, sample / size);
}

// A record is a block's coefficients, its prediction and its reconstruction; the last is not an input.
FileCase read_records(const Parameters& parameters, const FileRequest& request) {
  if (request.filter) throw InputError("--filter does not apply to a transform");
  const std::vector<int>& sizes = parameters.variants;
  const int size = request.size.value_or(sizes.front());
  if (std::find(sizes.begin(), sizes.end(), size) == sizes.end()) {
    std::string allowed;
    for (const int each : sizes) allowed += fmt::format("{}{}", allowed.empty() ? "" : " or ", each);
    throw InputError(fmt::format("--size must be {} in this lab", allowed));
  }
  const std::string file = read_file(request.input);
  const std::size_t samples = static_cast<std::size_t>(size) * size;
  if (file.empty() || file.size() % (4 * samples) != 0) {
    throw InputError(fmt::format("{0} is {1} bytes long, but each record of a {2}x{2} block takes {3}",
                                 request.input.string(), file.size(), size, 4 * samples));
  }
  Bytes coeffs;
  Bytes pred;
  const auto* const end = reinterpret_cast<const std::byte*>(file.data() + file.size());
  for (const auto* record = end - file.size(); record != end; record += 4 * samples) {
    coeffs.insert(coeffs.end(), record, record + 2 * samples);
    pred.insert(pred.end(), record + 2 * samples, record + 3 * samples);
  }
  const Case shape = make_case(size, static_cast<int>(pred.size() / samples), {});
  Contents contents(shape.call, 0);
  contents.give("coeffs", std::move(coeffs));
  contents.give("pred", std::move(pred));
  return {request.input.filename().string() + ", " + shape.name, std::move(contents),
          [](std::span<const std::byte> out) {
            return std::string(reinterpret_cast<const char*>(out.data()), out.size());
          }};
}

}  // namespace
}  // namespace warplab

const warplab::Problem warplab_problem{.small_cases = warplab::small_cases,
                                       .ranked_cases = warplab::ranked_cases,
                                       .oracle = warplab::oracle,
                                       .position = warplab::position,
                                       .read_file = warplab::read_records,
                                       .suspicions = warplab::hevc::suspicions,
                                       .pixel = warplab::pixel,
                                       .middle_cases = warplab::middle_cases};
