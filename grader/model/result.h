// All that is known about one file.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/model/finding.h"
#include "grader/model/timing.h"

namespace warplab {

enum class Device { cpu, gpu, emulated };

inline std::string_view name_of(Device device) {
  return device == Device::cpu ? "cpu" : device == Device::gpu ? "gpu" : "emulated";
}

// One way in which a file is examined.
struct Check {
  enum class Status { passed, failed, skipped };

  std::string name;
  Status status = Status::passed;
  std::string reason{};  // why it was skipped
  bool overran = false;  // it was skipped at a time limit; this is not stored

  static Check of(std::string name, const Findings& findings) {
    return {std::move(name), has_error(findings) ? Status::failed : Status::passed};
  }
};

// How many of a lab's cases a rejected file gets right.
struct CaseCount {
  int right = 0;
  int total = 0;
};

struct Result {
  std::string lab;
  std::string file;
  std::string sha256;
  Verdict verdict = Verdict::accepted;
  std::string reason;  // for not_run and grader_error
  Device device = Device::cpu;
  std::string device_name;
  std::string fallback;  // why the emulator stood in for a GPU
  std::string compiler;
  std::string flags;
  std::string driver;
  bool sandbox = false;
  bool ranked = true;  // its lab is
  bool tensor_cores = false;
  int generator = 1;  // the generator_version that drew its inputs
  Findings findings;
  std::vector<Check> checks;
  std::optional<CaseCount> cases;  // counted only where the course gives points for them
  std::string printed;
  std::optional<Timing> timing;

  // The first error decides the verdict.
  void add(const Findings& more) {
    add_new(findings, more);
    if (const Finding* error = first_error(findings)) verdict = verdict_for(error->kind);
  }

  // A fault that nvcc refuses is a compile error, whatever its kind and whoever has found it.
  void add_build_errors(const Findings& errors) {
    add(errors);
    if (verdict == Verdict::runtime_error) verdict = Verdict::compile_error;
  }

  void leave_undecided(Verdict instead, std::string why) {
    verdict = instead;
    reason = std::move(why);
    timing.reset();
  }
};

}  // namespace warplab
