// Builds a program that has its own main. It is the user's own, so it is compiled where it lies, with no sandbox.
#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/compile/build_folder.h"
#include "grader/model/result.h"

namespace warplab {

// Whether the device code of an emulated program is compiled a second time, without optimisation.
enum class Unoptimised { no, too };

struct ProgramFiles {
  std::vector<std::string> files;  // .cu, and host code in .cpp, .cc, .cxx or .c
  std::vector<std::string> include_folders{};
  std::vector<std::string> definitions{};     // NAME or NAME=VALUE
  std::optional<std::string> architecture{};  // the class's, which counts where there is no GPU
  Unoptimised unoptimised = Unoptimised::no;
};

struct WholeProgram {
  Source source;  // all of the user's files, headers included
  Device device = Device::emulated;
  std::shared_ptr<const BuildFolder> build_folder{};
  std::filesystem::path executable{};
  std::vector<std::filesystem::path> ptx{};              // in the order in which the modules register
  std::vector<std::filesystem::path> unoptimised_ptx{};  // the same, if it was asked for and every file has it
  std::optional<std::string> caveat{};                   // for the user, if the compiler does not know the architecture
  Findings errors{};                                     // there is no executable if there are any
};

// Throws InputError, and CannotRun if it needs what the device or its compiler lacks.
WholeProgram build_whole_program(const ProgramFiles& files, const Testbed& testbed, Device device);

// The first of the addresses that lies in the user's code.
std::optional<Place> place_of(const WholeProgram& program, const std::vector<std::uint64_t>& addresses);

}  // namespace warplab
