#include "tests/instructions/cases.h"

namespace warplab::instructions {
namespace {

std::vector<void (*)(Cases&)>& families() {
  static std::vector<void (*)(Cases&)> all;
  return all;
}

}  // namespace

Family::Family(void (*add)(Cases& cases)) { families().push_back(add); }

Cases all_cases() {
  Cases cases;
  for (const auto add : families()) add(cases);
  return cases;
}

// FNV-1a.
std::uint64_t hash_of(ByteView bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::uint8_t byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

std::mt19937_64 random_for(const std::string& name) {
  return std::mt19937_64(hash_of(Bytes(name.begin(), name.end())));
}

}  // namespace warplab::instructions
