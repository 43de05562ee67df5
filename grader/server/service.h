// What the parts of a running server share.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "grader/base/process.h"
#include "grader/config/installation.h"
#include "grader/server/classroom.h"
#include "grader/server/problems.h"
#include "grader/server/queue.h"

namespace warplab::server {

struct Service {
  const Installation& installation;
  std::filesystem::path folder;  // absolute
  bool slurm;
  Queue& queue;
  Problems problems;
  Current<Classroom> classroom{};
};

enum class OwnProgram { server, grader };

Command own_command(const Installation& installation, OwnProgram program, const std::vector<std::string>& arguments);

// What such a process has said of its failure.
std::string complaint_in(const std::string& output);

}  // namespace warplab::server
