#include "grader/base/cores.h"

#include <sched.h>

#include <algorithm>

namespace warplab {
namespace {

void allow(const std::vector<int>& cores) {
  cpu_set_t set{};
  for (const int core : cores) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof set, &set);
}

}  // namespace

std::vector<int> allowed_cores() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof set, &set);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

void keep_to_part_of_cores(int index, int count) {
  const std::vector<int> cores = allowed_cores();
  const auto first = cores.begin() + std::ssize(cores) * index / count;
  allow({first, std::max(first + 1, cores.begin() + std::ssize(cores) * (index + 1) / count)});
}

Pinning::Pinning(const std::vector<int>& cores) : before_(allowed_cores()) { allow(cores); }

Pinning::~Pinning() { allow(before_); }

}  // namespace warplab
