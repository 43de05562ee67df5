// How the store writes its values. This is format 3 of a results folder: a later release must still read all of it.
#pragma once
#include <string>

#include "grader/course/stored.h"

namespace warplab {

// Without its id and its source's files.
std::string submission_json(const Submission& submission);
Submission submission_from(const std::string& json, std::map<std::string, std::string> files);

// All but the submissions and results.
std::string settings_json(const Stored& stored);
void read_settings(const std::string& json, Stored& stored);

}  // namespace warplab
