// Finds the grader's processes among those that this one has started.
#pragma once
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

// Those that run `warplab COMMAND` or `warplab_server COMMAND`, however deep they lie.
inline std::vector<pid_t> descendants_running(const std::string& command, pid_t parent = getpid()) {
  namespace fs = std::filesystem;
  std::vector<pid_t> found;
  std::error_code ended;
  for (fs::directory_iterator thread("/proc/" + std::to_string(parent) + "/task", ended);
       !ended && thread != fs::directory_iterator(); thread.increment(ended)) {
    std::ifstream children(thread->path() / "children");
    for (pid_t child = 0; children >> child;) {
      std::ifstream line("/proc/" + std::to_string(child) + "/cmdline");
      std::string program;
      std::string first_argument;
      std::getline(std::getline(line, program, '\0'), first_argument, '\0');
      if (fs::path(program).filename().string().starts_with("warplab") && first_argument == command) {
        found.push_back(child);  // what it starts looks the same until the exec
        continue;
      }
      const std::vector<pid_t> deeper = descendants_running(command, child);
      found.insert(found.end(), deeper.begin(), deeper.end());
    }
  }
  return found;
}
