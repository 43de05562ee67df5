// Has the course server carry out a task.
#pragma once
#include <string>

#include "grader/student/assignment.h"
#include "grader/student/task.h"

namespace warplab {

// Sends the file, shows the receipt and the progress, and waits. Of the task's rival, only the hash is sent.
// Throws InputError or GraderError.
TaskOutcome outcome_from_server(const Task& task, const Assignment& assignment, const FileOptions& options,
                                const Invocation& invocation);

// A line that names `command --remote`, if the file went untimed for want of a GPU and a server is known.
std::string remote_advice(Task::Kind command, const Result& result, const FileOptions& options,
                          const Installation& installation);

}  // namespace warplab
