#include "grader/runner/emulated/faults.h"

#include <set>
#include <tuple>

#include "grader/runner/report.h"

namespace emu {
namespace {

constexpr std::size_t most_held = 8;

std::vector<Fault> held;

void offer_to_debugger(const Fault& fault) {
  if (trap.at == warplab::Trap::At::fault && trap.kind == fault.kind) warplab::stop_for_debugger();
}

}  // namespace

warplab::Trap trap;

warplab::Site this_site(const std::string& action) {
  warplab::Site site = warplab::here();
  if (execution.thread != nullptr) {
    site.remark = {(action.empty() ? "in " : action + " by ") + thread_name(execution.thread->id)};
  }
  return site;
}

warplab::Site site_of(CodeAddress address, const std::string& remark) { return {{address}, {}, {remark}}; }

bool is_news(Kind kind, CodeAddress first, CodeAddress second) {
  static std::set<std::tuple<Kind, CodeAddress, CodeAddress>> known;
  return known.emplace(kind, first, second).second || (trap.at == warplab::Trap::At::fault && trap.kind == kind);
}

void hold(const Fault& fault) {
  offer_to_debugger(fault);
  const auto alike = [&](const Fault& other) { return other.kind == fault.kind && other.warning == fault.warning; };
  if (static_cast<std::size_t>(std::count_if(held.begin(), held.end(), alike)) < most_held) held.push_back(fault);
}

void send_held() {
  for (const Fault& fault : held) warplab::report_fault(fault);
  held.clear();
}

void drop_held() { held.clear(); }

void fail(const Fault& fault) {
  offer_to_debugger(fault);
  send_held();
  warplab::report_fatal_fault(fault);
}

void fail(Kind kind, const std::string& message, std::string_view hint, const std::string& action) {
  fail({kind, {message}, hint, this_site(action)});
}

}  // namespace emu
