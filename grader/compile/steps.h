// The steps that a native and an emulated build share.
#pragma once
#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "grader/compile/build_folder.h"
#include "grader/compile/program.h"
#include "grader/compile/signatures.h"
#include "grader/model/lab.h"

namespace warplab {

using Words = std::vector<std::string>;

inline Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Words include_flags(const Lab& lab);
// The library that holds the problem's call.cpp.
std::filesystem::path caller_of(const Installation& installation, const Lab& lab);

enum class RunnerKind { host, cuda, stand_in, emulated, emulated_nvcc };
inline constexpr std::array runner_kinds{RunnerKind::host, RunnerKind::cuda, RunnerKind::stand_in, RunnerKind::emulated,
                                         RunnerKind::emulated_nvcc};

// The one that suits the emulator's compiler.
RunnerKind emulated_runner(const Installation& installation);
std::filesystem::path runner_library(const Installation& installation, RunnerKind runner);
// The emulator's engine, which the two emulated runners need.
std::filesystem::path engine_library(const Installation& installation);

// Reads program.o, and finds the lab's functions in it.
struct Compiled {
  Object object;
  EntryPoints entries;
};
Compiled read_compiled(const Lab& lab, const BuildFolder& build_folder);

// Makes all symbols of `name`.o local but the entry points, so that none can stand in for one that the runner uses.
void seal_object(const BuildFolder& build_folder, const std::string& name, const Words& entry_points);

// Checks program.o for the lab's signatures and rules and for tampering, notes whether it uses tensor cores and
// streams, and seals it.
Findings check_and_seal(const Lab& lab, Program& program);

// Links `name`.o into `executable`, or else into `name`, with the runner and the problem's call.cpp.
Completed link_runner(const Lab& lab, const BuildFolder& build_folder, const std::string& name, RunnerKind runner,
                      const Words& more, const std::optional<std::string>& executable = {});

// Both are empty after a success. A failed link that is not the student's fault throws GraderError.
Findings compile_errors(const Lab& lab, const BuildFolder& build_folder, const Completed& compiled);
Findings link_errors(const BuildFolder& build_folder, const Completed& linked);

}  // namespace warplab
