// Names the mistake, where the pattern of wrong values over all the small cases gives it away.
#pragma once
#include <span>
#include <string>
#include <vector>

#include "grader/model/lab.h"

namespace warplab {

class Diagnosis {
 public:
  explicit Diagnosis(const Lab& lab) : lab_(lab) {}

  void add_pass(const Contents& contents);
  void add_failure(const Contents& contents, std::span<const std::byte> output);

  // Empty when no suspicion explains every failure.
  std::string hint() const;
  // True if no case has passed, and none has changed its output.
  bool nothing_written() const;

 private:
  // Which side of a picture or a matrix is written only about as far as the other side is long.
  enum class Squared { neither, width, height };

  struct Failure {
    std::int64_t elements = 0;
    std::int64_t right = 0;
    std::int64_t written = 0;
    std::int64_t rectangle = 0;  // the area from the top left that holds all written elements
    std::int64_t unwritten = 0;  // and therefore wrong
    bool only_tail = false;      // the written elements form a rectangle at the top left
    double worst_error = 0;      // in tolerances, or where there is none, in units
    Squared squared = Squared::neither;
    bool exact = true;
    bool narrow = false;  // the elements are samples, to which a result is rounded, and no counts or sums
  };

  // `rows` and `columns` are those of the written rectangle.
  Squared squared_side(const Call& call, std::int64_t rows, std::int64_t columns) const;
  Failure summarise(const Contents& contents, const Oracle& oracle, std::span<const std::byte> output) const;
  std::string unwritten_hint() const;

  struct Standing {
    std::string hint;
    bool refuted;
    bool shown;
  };

  // Ours and the problem's. They refer to their arguments.
  std::vector<Suspicion> suspicions_for(const Contents& contents, const Oracle& oracle);
  void refute_by_pass(const Contents& contents);

  const Lab& lab_;
  std::vector<Failure> failures_;
  std::vector<Standing> standings_;     // of each suspicion
  std::vector<Contents> first_passes_;  // they wait for a failure, which a right file never has
  int passed_ = 0;
  bool keeps_first_inputs_ = false;
};

}  // namespace warplab
