#if WARPLAB_CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/support/catch.h"

void note_skip(const std::string& reason) {
  std::cout << "SKIPPED: " << reason << '\n';
  std::ofstream(std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../skipped.txt", std::ios::app)
      << reason + "\n";
}

int main(int count, char** arguments) { return Catch::Session().run(count, arguments); }
