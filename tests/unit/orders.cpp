#include "grader/protocol/orders.h"

#include "grader/gpu/signatures.h"
#include "tests/support/catch.h"

using namespace warplab;

TEST_CASE("Orders are read whole, in whatever pieces they come") {
  std::string sent;
  orders::write_order(sent, orders::DeclareKernel{}, "add", false);
  orders::write_order(sent, orders::Allocate{1234}, "", true);
  const std::size_t piece = GENERATE(1, 7, 1000);
  orders::OrderReader reader;
  std::string seen;
  for (std::size_t at = 0; at < sent.size(); at += piece) {
    reader.add(sent.substr(at, piece));
    while (const auto received = reader.next()) {
      const orders::Order& order = received->order;
      seen += (order.is<orders::Allocate>() ? std::to_string(order.as<orders::Allocate>().bytes)
                                            : std::string(received->payload)) +
              (received->wants_answer ? "?" : ".");
    }
  }
  CHECK(seen == "add.1234?");
}

TEST_CASE("An order that is too long, or of no known kind, is refused at its header") {
  orders::OrderReader reader;
  reader.add(orders::bytes_of(GENERATE(orders::OrderHeader{0, 0, (256 << 20) + 1}, orders::OrderHeader{200, 0, 0})));
  CHECK_THROWS_AS(reader.next(), orders::Malformed);
}

TEST_CASE("A pitched region whose size overflows has no span") {
  CHECK(orders::span_of(100, 10, 3) == 210);
  CHECK(!orders::span_of(8, 10, 3));
  CHECK(!orders::span_of(std::uint64_t{1} << 63, 10, 3));
}

TEST_CASE("The sizes of a kernel's parameters are read from its PTX") {
  const gpu::Signatures signatures = gpu::read_signatures(
      ".visible .entry none()\n{\n}\n"
      ".entry some(\n\t.param .align 16 .b8 some_param_0[48],\n\t.param .u64 .ptr .align 1 some_param_1,\n\t.param .u8 "
      "some_param_2,\n"
      "\t.param .f32 some_param_3\n)\n"
      ".entry huge(\n\t.param .align 8 .b8 huge_param_0[40000]\n)\n.entry cut(");
  CHECK(signatures.at("none").empty());
  CHECK(signatures.at("some") == std::vector<std::uint32_t>{48, 8, 1, 4});
  CHECK(!signatures.contains("huge"));
}
