// The secret from which all inputs follow. It never leaves the judge's process.
#pragma once
#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "common/random.h"
#include "grader/check/answers.h"

namespace warplab {

class Seed {
 public:
  // All zeros: a student's own checks see the same inputs every time.
  Seed() = default;
  // The seed in that file, which is made at random, for its owner's eyes only, if it is not there.
  static Seed stored_in(const std::filesystem::path& file);

  // A keyed hash: one key tells nothing of another.
  Key key(std::string_view purpose, std::uint64_t number = 0) const;

  // A seed of its own for one attempt, which tells nothing of this one.
  Seed for_attempt(std::int64_t receipt) const;

  // The right outputs for the large inputs that follow from this seed. Copies of the seed share them.
  AnswerCache& answers() const { return *answers_; }
  AnswerCache& middle_answers() const { return *middle_answers_; }

 private:
  std::array<unsigned char, 32> bytes_{};
  // Each has room for two labs. Their ranked cases are drawn once for the checks and once for the timing.
  std::shared_ptr<AnswerCache> answers_ = std::make_shared<AnswerCache>(6);
  std::shared_ptr<AnswerCache> middle_answers_ = std::make_shared<AnswerCache>(8);
};

}  // namespace warplab
