// Gives a results folder the course.toml and the roster that the server was started with.
#pragma once
#include "grader/course/semester.h"
#include "grader/server/commands.h"

namespace warplab::server {

// Throws InputError if the server cannot go by them.
Semester with_class_files(const Installation& installation, Stored stored, const ClassFiles& files);

// Turns pseudonyms on, unless the course says otherwise, and notes the rules of each assigned lab. A hand-in then has
// rules even if its lab is dropped while it waits.
void open_for_serving(const Installation& installation, Stored& stored);

}  // namespace warplab::server
