#include "grader/author/ladder.h"

#include <algorithm>
#include <tuple>

namespace warplab {
namespace {

double ratio_of(const Record& record) { return record.timing ? record.timing->ratio.median : 0; }

bool is_solution(const Record& record) { return record.role != Role::peer && record.role != Role::ceiling; }

Achievement achieve(const Lab& lab, const Target& target, const std::vector<Record>& records) {
  const Record* best = nullptr;
  const Record* yardstick = nullptr;
  for (const Record& record : records) {
    if (record.lab != lab.name) continue;
    if (record.role == target.against) yardstick = &record;
    if (!record.timing || !is_solution(record) || (record.tensor_cores && target.without_tensor_cores)) continue;
    if (best == nullptr || ratio_of(record) < ratio_of(*best)) best = &record;
  }
  Achievement achievement{lab.name, target, best == nullptr ? "" : best->name,
                          (target.against == Role::peer ? lab.peer.file : lab.ceiling).stem()};
  if (best != nullptr && yardstick != nullptr && yardstick->timing) {
    achievement.speed = ratio_of(*yardstick) / ratio_of(*best);
  }
  return achievement;
}

}  // namespace

std::vector<Record> order_ladder(std::vector<Record> records) {
  const auto place = [](const Record& record) {
    return std::tuple(!record.timing, record.role == Role::ceiling, -ratio_of(record));
  };
  std::stable_sort(records.begin(), records.end(),
                   [&](const Record& left, const Record& right) { return place(left) < place(right); });
  const auto fastest = std::find_if(records.rbegin(), records.rend(),
                                    [](const Record& record) { return record.role == Role::step && record.timing; });
  if (fastest != records.rend() && ratio_of(*fastest) < 1) fastest->role = Role::record;
  return records;
}

std::vector<Achievement> achievements_of(const Lab& lab, const std::vector<Record>& records) {
  std::vector<Achievement> achievements;
  achievements.reserve(lab.targets.size());
  for (const Target& target : lab.targets) achievements.push_back(achieve(lab, target, records));
  return achievements;
}

}  // namespace warplab
