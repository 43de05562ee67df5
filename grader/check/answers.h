// The right values of a whole large output, worked out once and compared with many files' outputs.
#pragma once
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <span>
#include <tuple>

#include "common/problem.h"
#include "grader/base/stop_token.h"

namespace warplab {

struct Mismatches {
  std::int64_t count = 0;
  std::int64_t unwritten = 0;  // of those, the ones that still hold their garbage
  std::int64_t first = 0;      // its position, which is row * pitch + column
};

// For an output that is compared only once. It keeps no answers, and uses every core that this thread may.
Mismatches mismatches_in(const Problem& problem, const Contents& contents, std::span<const std::byte> output,
                         StopToken stop);

class Answers {
 public:
  // Uses every core that this thread may.
  Answers(const Problem& problem, Contents contents, StopToken stop);

  // `contents` are those that the answers were made for.
  Mismatches mismatches_in(const Contents& contents, std::span<const std::byte> output) const;

 private:
  // The least and the greatest right value of each element, laid out as the output is. Without a tolerance they are
  // the same, and only the first is kept.
  Bytes lowest_;
  Bytes highest_;
};

// Keeps the answers of the cases that were last asked for. Several threads may ask at once.
class AnswerCache {
 public:
  explicit AnswerCache(std::size_t most_entries) : most_entries_(most_entries) {}

  std::shared_ptr<const Answers> answers_for(const Problem& problem, const Contents& contents, StopToken stop);

 private:
  struct Entry {
    std::tuple<const Problem*, Key, int, std::size_t> asked;  // the last two are the output's index and size
    std::shared_future<std::shared_ptr<const Answers>> answers;
  };

  std::size_t most_entries_;
  std::mutex mutex_;
  std::deque<Entry> entries_;  // the latest first
};

}  // namespace warplab
