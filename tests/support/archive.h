// Writes zip and rar files byte by byte, so that they can be as odd as those from other programs.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "grader/course/archive.h"

inline std::map<std::string, std::string> files_in_archive(const std::filesystem::path& path) {
  warplab::ArchiveReader archive(path);
  std::map<std::string, std::string> files;
  while (const auto item = archive.next()) files[item->name] = archive.read(*item);
  return files;
}

struct Zipped {
  std::string name;
  std::string bytes{};
  bool link = false;
  std::uint32_t claimed_size = 0;  // 0 for the true one
  std::string unicode_name{};      // for the extra field 0x7075
};

inline std::string little_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (int index = 0; index < bytes; ++index) text += static_cast<char>(value >> (8 * index));
  return text;
}

inline std::string crc_of(const std::string& bytes) {
  std::uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc % 2 * 0xedb88320);
  }
  return little_endian(~crc, 4);
}

inline std::string zip_of(const std::vector<Zipped>& files) {
  const auto two = [](std::uint64_t value) { return little_endian(value, 2); };
  const auto four = [](std::uint64_t value) { return little_endian(value, 4); };
  std::string body;
  std::string directory;
  for (const Zipped& file : files) {
    const std::string extra = file.unicode_name.empty() ? ""
                                                        : two(0x7075) + two(5 + file.unicode_name.size()) + "\1" +
                                                              crc_of(file.name) + file.unicode_name;
    const std::string head = two(20) + std::string(8, '\0') + crc_of(file.bytes) + four(file.bytes.size()) +
                             four(file.claimed_size == 0 ? file.bytes.size() : file.claimed_size) +
                             two(file.name.size()) + two(extra.size());
    directory.append("PK\1\2" + two(0x0314))
        .append(head)
        .append(6, '\0')
        .append(four((file.link ? 0120777U : 0100644U) << 16));
    directory.append(four(body.size())).append(file.name).append(extra);
    body.append("PK\3\4").append(head).append(file.name).append(extra).append(file.bytes);
  }
  return body + directory + "PK\5\6" + four(0) + two(files.size()) + two(files.size()) + four(directory.size()) +
         four(body.size()) + two(0);
}

// RAR 4, with the files stored as they are.
inline std::string rar_of(const std::vector<Zipped>& files) {
  const auto block = [](char type, int flags, const std::string& fields) {
    const std::string body = type + little_endian(flags, 2) + little_endian(7 + fields.size(), 2) + fields;
    return crc_of(body).substr(0, 2) + body;
  };
  std::string bytes = std::string("Rar!\x1a\x07") + '\0' + block('\x73', 0, std::string(6, '\0'));
  for (const Zipped& file : files) {
    std::string fields = little_endian(file.bytes.size(), 4);
    fields += fields + "\2" + crc_of(file.bytes) + little_endian(0x21 << 16, 4) + "\x14\x30";
    fields += little_endian(file.name.size(), 2) + little_endian(0x20, 4) + file.name;
    bytes += block('\x74', 0x8000, fields) + file.bytes;
  }
  return bytes + block('\x7b', 0x4000, "");
}
