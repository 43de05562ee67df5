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

  // The right outputs for the large inputs that follow from this seed. Copies of the seed share them.
  AnswerCache& answers() const { return *answers_; }

 private:
  std::array<unsigned char, 32> bytes_{};
  std::shared_ptr<AnswerCache> answers_ = std::make_shared<AnswerCache>();
};

}  // namespace warplab
