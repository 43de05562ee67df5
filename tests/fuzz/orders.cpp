// A libFuzzer target: no bytes from a runner may harm the GPU process. Its GPU is tests/support/recording_gpu.cpp.
#include "grader/gpu/session.h"
#include "grader/runner/cuda/gpu_clock.h"

using namespace warplab;

namespace {

constexpr std::string_view ptx = ".entry k(.param .u64 a, .param .align 4 .b8 b[12])";

void carry_out_all(gpu::Session& session, orders::OrderReader& reader) {
  while (const auto received = reader.next()) session.answer(*received);
}

// Random bytes seldom make a header, an address or a handle. So here an order is a byte for its kind, a byte for the
// length of its payload, and a byte for each 32-bit word of both, most of which stand for such values.
std::string spelled_out(std::string_view bytes, orders::Address block) {
  const auto next = [&] { return bytes.empty() ? std::uint8_t{0} : orders::take<std::uint8_t>(bytes); };
  std::string sent;
  orders::OrderReader measure;
  while (!bytes.empty()) {
    const auto kind = static_cast<std::uint32_t>(next() % orders::Order::count);
    std::string order(orders::bytes_of(orders::OrderHeader{kind, 1, 4 * std::uint64_t{next()}}));
    measure.add(order);
    // The reader knows when the order is whole.
    std::string word;
    while (!measure.next()) {
      if (word.empty()) {
        const std::uint8_t code = next();
        if (code < 128) word = orders::bytes_of(std::uint32_t{code});
        if (code >= 128)
          word = orders::bytes_of(code < 192   ? block + 2 * (code - 128)
                                  : code < 224 ? 0x1000 + code % 4
                                               : ~std::uint64_t{0} << (code - 224) * 2);
      }
      measure.add(word.substr(0, 1));
      order += word.front();
      word.erase(0, 1);
    }
    sent += order;
  }
  return sent;
}

}  // namespace

int test_one_input(const std::uint8_t* data, std::size_t size) asm("LLVMFuzzerTestOneInput");

int test_one_input(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  gpu::read_signatures(".entry " + std::string(bytes));
  for (const bool raw : {true, false}) {
    gpu::Session session("", ptx, 1 << 16, gpu::Freed::kept, gpu::SideStreams::allowed);
    std::string sent;
    orders::write_order(sent, orders::DeclareKernel{}, "k", false);
    orders::write_order(sent, orders::DeclareVariable{}, "v", false);
    const auto block = reinterpret_cast<orders::Address>(session.memory.allocate(100));
    orders::OrderReader reader;
    reader.add(sent + (raw ? std::string(bytes) : spelled_out(bytes, block)));
    try {
      carry_out_all(session, reader);
    } catch (const orders::Malformed&) {
      continue;
    }
  }
  make_cupti_clock()->forget();
  return 0;
}
