#pragma once
#include <functional>
#include <optional>
#include <string>
#include <utility>

namespace warplab {

struct Step {
  Step(std::string what, std::optional<double> share_done = {}) : text(std::move(what)), done(share_done) {}
  Step(const char* what) : text(what) {}

  std::string text;
  std::optional<double> done;  // from 0 to 1, where the amount of work is known
};

// Told of each step, for showing to the user. It may be called from several threads.
using Progress = std::function<void(const Step&)>;

// For a phase that takes the whole work from `from` to `to`.
inline Progress part_of(const Progress& whole, double from, double to) {
  return [=](const Step& step) { whole({step.text, from + (to - from) * step.done.value_or(1)}); };
}

}  // namespace warplab
