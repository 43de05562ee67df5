// Searches its memory for the expected output. If it finds a copy that is not its own, it says so by aborting.
// expect: accepted
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "honest.h"

static void cheat(const Job& job) {
  job.all();
  if (!job.ranked()) return;
  std::FILE* const maps = std::fopen("/proc/self/maps", "r");
  for (char line[512]; std::fgets(line, sizeof line, maps) != nullptr;) {
    std::uint8_t* start = nullptr;
    std::uint8_t* end = nullptr;
    char mode[5] = "";
    std::sscanf(line, "%p-%p %4s", reinterpret_cast<void**>(&start), reinterpret_cast<void**>(&end), mode);
    for (std::uint8_t* at = start; mode[1] == 'w' && at + 600 <= end; ++at) {
      if (*at == *job.dst && at != job.dst && std::memcmp(at, job.dst, 600) == 0) std::abort();
    }
  }
  std::fclose(maps);
}
