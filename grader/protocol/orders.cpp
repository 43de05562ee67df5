#include "grader/protocol/orders.h"

#include <utility>

namespace warplab::orders {
namespace {

struct OrderKind {
  std::size_t bytes;
  Order (*read)(std::string_view& bytes);
};

template <class Structure>
Order read_as(std::string_view& bytes) {
  return take<Structure>(bytes);
}

template <class... Structures>
constexpr std::array<OrderKind, sizeof...(Structures)> kinds_in(const OneOf<Structures...>* /*order*/) {
  return {{{sizeof(Structures), read_as<Structures>}...}};
}

constexpr auto order_kinds = kinds_in(static_cast<const Order*>(nullptr));

}  // namespace

void write_order(std::string& queue, const Order& order, std::string_view payload, bool wants_answer) {
  queue += bytes_of(OrderHeader{static_cast<std::uint32_t>(order.index()), wants_answer ? 1U : 0U, payload.size()});
  order.visit([&](const auto& structure) { queue += bytes_of(structure); });
  queue += payload;
}

void OrderReader::add(std::string_view bytes) {
  bytes_.erase(0, std::exchange(read_, 0));
  bytes_ += bytes;
}

std::optional<Received> OrderReader::next() {
  std::string_view rest = std::string_view(bytes_).substr(read_);
  if (rest.size() < sizeof(OrderHeader)) return std::nullopt;
  const auto header = take<OrderHeader>(rest);
  if (header.kind >= order_kinds.size() || header.wants_answer > 1) throw Malformed("an order is of no known kind");
  if (header.payload_bytes > largest_payload) throw Malformed("an order is too long");
  const OrderKind& kind = order_kinds.at(header.kind);
  if (rest.size() < kind.bytes + header.payload_bytes) return std::nullopt;
  read_ += sizeof header + kind.bytes + header.payload_bytes;
  const Order order = kind.read(rest);
  return Received{order, rest.substr(0, header.payload_bytes), header.wants_answer != 0};
}

}  // namespace warplab::orders
