#include "grader/check/seed.h"

#include <fmt/format.h>
#include <sodium.h>

#include <cstring>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/model/verdict.h"

namespace warplab {

Seed Seed::stored_in(const std::filesystem::path& file) {
  if (sodium_init() < 0) throw GraderError("cannot get random numbers from the system");
  Seed seed;
  if (!exists(file)) {
    randombytes_buf(seed.bytes_.data(), seed.bytes_.size());
    std::array<char, 2 * sizeof seed.bytes_ + 1> hex{};
    sodium_bin2hex(hex.data(), hex.size(), seed.bytes_.data(), seed.bytes_.size());
    write_file(file, std::string(hex.data()) + "\n", 0600);
    return seed;
  }
  const std::string hex = read_text(file);
  std::size_t length = 0;
  if (sodium_hex2bin(seed.bytes_.data(), seed.bytes_.size(), hex.data(), hex.size(), " \n", &length, nullptr) != 0 ||
      length != seed.bytes_.size()) {
    throw InputError(fmt::format("{} is not a seed of 64 hex digits; remove it to get a new one", file.string()));
  }
  return seed;
}

Seed Seed::for_attempt(std::int64_t receipt) const {
  Seed seed;
  crypto_kdf_derive_from_key(seed.bytes_.data(), seed.bytes_.size(), receipt, "attempts", bytes_.data());
  return seed;
}

Key Seed::key(std::string_view purpose, std::uint64_t number) const {
  const std::string message = fmt::format("{} {}", purpose, number);
  std::array<unsigned char, crypto_auth_BYTES> hash{};
  crypto_auth(hash.data(), reinterpret_cast<const unsigned char*>(message.data()), message.size(), bytes_.data());
  Key key = 0;
  std::memcpy(&key, hash.data(), sizeof key);
  return key;
}

}  // namespace warplab
