// A lab as its lab.toml declares it, after course.toml's changes.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "common/problem.h"

namespace warplab {

struct Lab {
  std::string name;
  std::string title;
  int order = 0;
  std::filesystem::path folder;  // of its problem
  std::filesystem::path starter;
  std::filesystem::path solutions;
  std::filesystem::path plain;
  std::filesystem::path reference;
  std::filesystem::path ceiling;
  std::filesystem::path peer;  // empty when there is none
  std::vector<std::string> peer_libraries;
  std::vector<std::string> signatures;
  std::vector<std::string> optional_signatures;
  std::vector<std::string> flags;
  std::vector<std::string> rules;
  std::vector<std::string> cpu_features;
  bool cuda = false;
  bool host_pointers = true;  // such labs are timed by the judge's clock
  int threads = 1;
  int calls = 0;
  std::string unit;
  Parameters parameters;
  const Problem* problem = nullptr;
};

}  // namespace warplab
