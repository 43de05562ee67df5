// Uses the grader as a user does: files in a folder, and a command.
#pragma once
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "grader/base/scratch.h"
#include "grader/machine/probe.h"

using Json = nlohmann::json;

struct Outcome {
  int code = -1;
  std::string out;
  std::string err;

  Json json() const { return Json::parse(out); }
};

class User {
 public:
  std::filesystem::path path(const std::string& name = "") const { return folder_.path() / name; }
  void write(const std::string& name, const std::string& text) const;
  std::string read(const std::string& name) const;

  // The `wrapper` is a program, with its arguments, that starts the grader.
  Outcome run(std::vector<std::string> arguments, const std::vector<std::string>& wrapper = {}) const;
  // Runs another program here. Its two streams are both in `out`.
  Outcome shell(const std::vector<std::string>& arguments) const;
  // The JSON of `warplab check` for a file with this text.
  Json check(const std::string& lab, const std::string& text, const std::vector<std::string>& more = {}) const;

  std::map<std::string, std::string> environment;

 private:
  warplab::Scratch folder_;
};

// The kit under test.
const warplab::Installation& installation();
warplab::Lab lab_named(const std::string& name);
warplab::Testbed this_machine(warplab::Probe probe = warplab::Probe::cpu_only);

// The text of one of the kit's files.
std::string kit_file(const std::string& relative);

// The first finding of that kind, or null.
Json finding_of(const Json& result, const std::string& kind);

// Each gives a reason to skip, or nothing. They ask the system and never the grader, so that a fault in the grader
// cannot turn a test off.
std::string lack_of_gpu();
std::string lack_of_sandbox();
std::string lack_of_nvcc();
std::string lack_of_clang();
std::string lack_of_compute_sanitizer();
std::string lack_of_cpu_for(const std::string& lab);
std::string lack_of_data();
std::string lack_of_programs(const std::string& names);

// The folder that WARPLAB_DATA names.
std::filesystem::path data_folder();
