// A lab: what its lab.toml declares, and what a course decides.
#pragma once
#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/problem.h"
#include "grader/model/limits.h"
#include "grader/model/moment.h"
#include "grader/model/record.h"
#include "grader/model/rule.h"
#include "grader/model/scoring.h"
#include "grader/model/sweep.h"

namespace warplab {

// The library routine that a lab's record is compared with.
struct Peer {
  std::filesystem::path file;  // empty when there is none
  std::string needs;           // what to install, in words
  std::string include_folder;  // within a prefix's include/
  std::vector<std::string> libraries;
  double slack = 0;  // how far its results may lie outside the lab's tolerance
};

// Where a lab's function runs, and so which clock times it.
enum class Execution {
  cpu,                  // by the grader's wall clock
  gpu_device_pointers,  // by the GPU's own clock
  gpu_host_pointers     // by the wall clock, so that copies count
};

// What no course can change.
struct LabDeclaration {
  std::string name;
  std::string title;
  int order = 0;
  std::filesystem::path folder;  // of its problem, in the kit's labs/
  std::filesystem::path starter;
  std::string scaffold{};  // the hash of a starter that its author means to hold much of an answer
  std::filesystem::path solutions;
  std::filesystem::path plain;
  std::filesystem::path ceiling;
  std::filesystem::path one_core{};  // the same work in plain loops, if the file exists
  double tensor_core_gain = 1;       // how many times faster than the ceiling they may be
  Peer peer;
  std::vector<Target> targets;
  std::vector<std::string> signatures;
  std::vector<std::string> optional_signatures;
  std::vector<std::string> flags;
  std::vector<std::string> cpu_features;
  Execution execution = Execution::cpu;
  bool ranked = true;  // otherwise it is never timed
  std::string unit;
  std::map<std::string, int> explained_size{};  // small enough for the emulator to run whole
  SweepPlan sweep{};
  std::map<std::string, DeclaredRule> declared_rules{};
  const Problem* problem = nullptr;

  bool cuda() const { return execution != Execution::cpu; }
  bool host_pointers() const { return execution != Execution::gpu_device_pointers; }
  std::filesystem::path kit_root() const { return folder.parent_path().parent_path(); }
};

// What course.toml may change. The first four have their defaults in lab.toml.
struct LabSettings {
  std::filesystem::path reference;
  std::vector<std::string> rules;
  int calls = 0;
  Parameters parameters;
  int threads = 1;
  Limits limits{};
  Scoring scoring{};
  std::vector<std::string> trusted{};  // students whose times are never held
  bool individual = false;             // the roster's groups do not hold for it
  std::optional<Moment> deadline{};
  std::optional<double> slowest_ms{};         // the longest call that still passes
  std::optional<std::string> architecture{};  // of the class's GPUs, such as sm_86
};

struct Lab : LabDeclaration {
  LabSettings settings;

  bool has_rule(std::string_view rule) const {
    return std::find(settings.rules.begin(), settings.rules.end(), rule) != settings.rules.end();
  }
};

}  // namespace warplab
