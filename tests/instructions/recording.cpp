#include "tests/instructions/recording.h"

#include <fstream>
#include <stdexcept>

namespace warplab::instructions {

std::uint64_t input_hash_of(const Case& test) {
  return hash_of(test.input) + (test.texture ? hash_of(test.texture->texels) : 0);
}

Recording read_recording(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  Recording recording;
  if (!std::getline(file, recording.gpu)) throw std::runtime_error("cannot read " + path);
  while (file.peek() != EOF) {
    Recorded recorded;
    std::size_t bytes = 0;
    std::string name;
    std::getline((file >> std::hex >> recorded.input_hash >> std::dec >> bytes).ignore(), name);
    recorded.output.resize(bytes);
    file.read(reinterpret_cast<char*>(recorded.output.data()), static_cast<std::streamsize>(bytes));
    if (!file) throw std::runtime_error(path + " is cut short");
    recording.by_name[name] = std::move(recorded);
  }
  return recording;
}

void write_recording(const std::string& path, const Recording& recording) {
  std::ofstream file(path, std::ios::binary);
  file << recording.gpu << '\n';
  for (const auto& [name, recorded] : recording.by_name) {
    file << std::hex << recorded.input_hash << ' ' << std::dec << recorded.output.size() << ' ' << name << '\n';
    file.write(reinterpret_cast<const char*>(recorded.output.data()),
               static_cast<std::streamsize>(recorded.output.size()));
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace warplab::instructions
