// The scheduler always runs the lanes that are at the lowest address. With the blocks in this order, those that have
// gone ahead wait for the rest at the end of an `if` and of each round of a loop, as on a GPU.
#include <algorithm>
#include <map>
#include <set>

#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {
namespace {

using Blocks = std::vector<std::size_t>;

class Orderer {
 public:
  Orderer(Code& code, std::vector<BasicBlock>& blocks) : code_(code), blocks_(blocks) {}

  // Adds the blocks of a region that `start` leads to. The edges back to `start` are left out.
  void add(std::size_t start, const std::set<std::size_t>& region, int depth) {
    for (const Blocks& component : components(start, region)) {
      const Blocks next = successors(code_, blocks_[component[0]]);
      const bool loops = component.size() > 1 || std::count(next.begin(), next.end(), component[0]) != 0;
      for (const std::size_t block : component) blocks_[block].in_loop = blocks_[block].in_loop || loops;
      if (!loops || component[0] == start || depth > deepest_loop) {
        order.insert(order.end(), component.begin(), component.end());
      } else {
        add(component[0], {component.begin(), component.end()}, depth + 1);
        close_loop(component);
      }
    }
  }

  Blocks order;

 private:
  static constexpr int deepest_loop = 32;

  // Kosaraju's algorithm. Each component comes before those that it leads to, and starts with the block that enters it.
  std::vector<Blocks> components(std::size_t start, const std::set<std::size_t>& region) const {
    std::map<std::size_t, Blocks> predecessors{{start, {}}};
    Blocks finished;
    std::vector<std::pair<std::size_t, Blocks>> stack{{start, successors(code_, blocks_[start])}};
    while (!stack.empty()) {
      auto& [block, left] = stack.back();
      if (left.empty()) {
        finished.push_back(block);
        stack.pop_back();
        continue;
      }
      const std::size_t next = left.back();
      left.pop_back();
      if (next == start || !region.contains(next)) continue;
      const bool fresh = !predecessors.contains(next);
      predecessors[next].push_back(block);
      if (fresh) stack.emplace_back(next, successors(code_, blocks_[next]));
    }
    std::vector<Blocks> found;
    std::set<std::size_t> placed;
    for (auto first = finished.rbegin(); first != finished.rend(); ++first) {
      if (!placed.insert(*first).second) continue;
      Blocks& component = found.emplace_back(1, *first);
      for (std::size_t index = 0; index < component.size(); ++index) {
        for (const std::size_t before : predecessors[component[index]]) {
          if (placed.insert(before).second) component.push_back(before);
        }
      }
    }
    return found;
  }

  // Lanes that `continue` would run into the next round by themselves, so they are sent to the loop's end.
  void close_loop(const Blocks& loop) {
    const std::size_t head = loop[0];
    const std::size_t latch = blocks_.size();
    const auto goes_back = [&](std::size_t block) {
      const Blocks next = successors(code_, blocks_[block]);
      return block != order.back() && std::count(next.begin(), next.end(), head) != 0;
    };
    const auto first = std::find(order.begin(), order.end(), head);
    if (std::none_of(first, order.end(), goes_back)) return;
    std::for_each(first, order.end(), [&](std::size_t index) {
      BasicBlock& block = blocks_[index];
      if (block.next == head) block.next = latch;
      if (block.drafts.empty()) return;
      Instruction& last = block.drafts.back().instruction;
      if (last.flow == Flow::branch && last.target == head) last.target = latch;
    });
    blocks_.push_back({{}, head});
    order.push_back(latch);
  }

  Code& code_;
  std::vector<BasicBlock>& blocks_;
};

}  // namespace

std::vector<std::size_t> successors(const Code& code, const BasicBlock& block) {
  Blocks next;
  if (block.next) next.push_back(*block.next);
  if (block.drafts.empty()) return next;
  const Instruction& last = block.drafts.back().instruction;
  if (last.flow == Flow::branch) next.push_back(last.target);
  if (last.flow == Flow::jump_table)
    next.insert(next.end(), code.jump_tables[last.target].begin(), code.jump_tables[last.target].end());
  return next;
}

std::vector<std::size_t> order_blocks(Code& code, std::vector<BasicBlock>& blocks) {
  std::set<std::size_t> all;
  for (std::size_t index = 0; index < blocks.size(); ++index) all.insert(index);
  Orderer orderer(code, blocks);
  orderer.add(0, all, 0);
  return orderer.order;
}

}  // namespace warplab::emulator
