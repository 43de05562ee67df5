#include "grader/emulator/checks/ordering.h"

namespace warplab::emulator {

Knowledge Ordering::add(const Fact& fact, Knowledge known) {
  if (!full()) nodes_.push_back({fact, known});
  return nodes_.size() - 1;
}

Knowledge Ordering::join(Knowledge left, Knowledge right) {
  const auto [older, newer] = std::minmax(left, right);
  if (older == 0 || older == newer || nodes_[newer].left == older || nodes_[newer].right == older || full())
    return newer;
  nodes_.push_back({{}, older, newer});
  return nodes_.size() - 1;
}

bool Ordering::covers(Knowledge known, const Record& access, std::uint64_t its_block) {
  if (known == 0 || full()) return known != 0;
  if (known != root_) {
    root_ = known;
    last_answer_ = 0;
    frontier_ = {};
    frontier_.push(known);
    found_ = {};
  }
  const auto answers = [&](Knowledge node) {
    if (!nodes_[node].fact.covers(access, its_block)) return false;
    last_answer_ = node;
    return true;
  };
  if (answers(last_answer_)) return true;
  for (auto [entry, end] = found_.equal_range(its_block); entry != end; ++entry) {
    if (answers(entry->second)) return true;
  }
  while (!frontier_.empty()) {
    const Knowledge next = frontier_.top();
    while (!frontier_.empty() && frontier_.top() == next) frontier_.pop();
    const Node& node = nodes_[next];
    for (const Knowledge earlier : {node.left, node.right}) {
      if (earlier != 0) frontier_.push(earlier);
    }
    if (node.fact.lanes != 0) found_.emplace(node.fact.block, next);
    if (answers(next)) return true;
    // Facts are numbered in the order of time, so none of those that are left can cover a later access.
    if (node.fact.lanes != 0 && node.fact.made <= access.tick) break;
  }
  return false;
}

}  // namespace warplab::emulator
