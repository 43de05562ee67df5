// A libFuzzer target: no packet from a runner may harm the judge.
#include "grader/protocol/replies.h"

#include <cstdlib>

#include "common/text.h"

using namespace warplab;

int test_one_input(const std::uint8_t* data, std::size_t size) asm("LLVMFuzzerTestOneInput");

int test_one_input(const std::uint8_t* data, std::size_t size) {
  static const Source source{"mine.cu", "submission.cu", {{"submission.cu", "one\ntwo\n"}, {"own/header.h", ""}}};
  std::vector<std::byte> packet(reinterpret_cast<const std::byte*>(data),
                                reinterpret_cast<const std::byte*>(data) + size);
  // Most inputs would otherwise be refused for their size alone.
  if (size % 16 != 0) packet.resize(sizeof(Reply));
  const std::optional<Reply> reply = read_reply(packet);
  if (!reply) return 0;
  const Finding finding = finding_from(reply->fault, source, [](const auto&) { return std::optional<Place>(); });
  if (name_of(finding.kind).empty() || to_utf8(finding.message) != finding.message) std::abort();
  return 0;
}
