// Brings the course server's hand-ins from its queue into the store.
#pragma once
#include <filesystem>
#include <set>
#include <string>

#include "grader/course/semester.h"
#include "grader/course/store.h"

namespace warplab {

// Adds each hand-in and each result that the store lacks, once. A hand-in that still waits is added without a result,
// so that its student gets no mark rather than a 0. Throws InputError.
void take_in_receipts(const Installation& installation, const std::filesystem::path& folder, Store& store);

// The people with whom a student hands in the lab, the student among them. Empty for one who works alone.
std::vector<const Person*> partners_of(const std::string& student, const Lab& lab, const Roster& roster);

// Gives the hand-ins of labs whose deadline has not passed the groups of the present roster.
void regroup_open_labs(Stored& stored, const Course& course);

}  // namespace warplab
