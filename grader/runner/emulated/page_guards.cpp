#include "grader/runner/emulated/page_guards.h"

#include <sys/mman.h>

#include <algorithm>
#include <csignal>
#include <tuple>

#include "grader/emulator/code.h"
#include "grader/protocol/arena.h"
#include "grader/runner/crashes.h"
#include "grader/runner/emulated/allocation.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/emulated/stream_order.h"

namespace warplab::emulated {
namespace {

constexpr int unguarded = PROT_READ | PROT_WRITE;

struct Guard {
  std::uint64_t first;
  std::uint64_t end;
  int protection;
};

struct Guards {
  std::vector<Guard> all;
  std::map<const emulator::Code*, bool> talks_to_host;
};

struct sigaction crash_action {};

std::uint64_t page_below(std::uint64_t address) { return address - address % Layout::page; }
std::uint64_t page_above(std::uint64_t address) { return page_below(address + Layout::page - 1); }

void protect(std::uint64_t first, std::uint64_t end, int protection) {
  mprotect(reinterpret_cast<void*>(first), end - first, protection);
}

// A system call fails on a guarded page, with no signal. So a page is left out if the work has touched only a part of
// it, unless it has touched no more than that.
Guard guard_for(const emulator::Touch& touch) {
  const Region& region = *touch.region;
  const std::uint64_t first = region.address + touch.offset;
  const std::uint64_t end = first + (touch.rows - 1) * touch.pitch + touch.width;
  const int protection = touch.writes ? PROT_NONE : PROT_READ;
  // Registered memory shares its first and last page with whatever lies beside it.
  if (region.is == Region::Is::registered) return {page_above(first), page_below(end), protection};
  const Guard inner{touch.offset == 0 ? page_below(first) : page_above(first),
                    end == region.address + region.bytes ? page_above(end) : page_below(end), protection};
  return inner.first < inner.end ? inner : Guard{page_below(first), page_above(end), protection};
}

// A kernel with a fence or an atomic for the whole system may well tell the host when its results are ready.
bool talks_to_host(const emulator::Code& code) {
  const auto [known, is_new] = the<Guards>().talks_to_host.try_emplace(&code);
  for (std::size_t index = 0; is_new && index < code.origins.size(); ++index) {
    const emulator::Statement* const statement = code.origins[index].statement;
    if (statement != nullptr && statement->has_modifier("sys")) known->second = true;
  }
  return known->second;
}

std::vector<const Work*> work_to_guard() {
  std::vector<const Work*> works = the<StreamOrder>().unfinished();
  std::erase_if(works, [](const Work* work) { return work->code != nullptr && talks_to_host(*work->code); });
  return works;
}

// Returns whether the access can be tried again.
bool examine_access(std::uint64_t address, const void* context) {
  const std::lock_guard lock(runtime_mutex());
  const std::vector<Guard>& guards = the<Guards>().all;
  const bool guarded = std::any_of(guards.begin(), guards.end(),
                                   [&](const Guard& guard) { return guard.first <= address && address < guard.end; });
  // Another thread may have lifted the guard meanwhile.
  Region* const region = host_shares_memory() ? region_at(address) : nullptr;
  const bool shared = region != nullptr && region->on_host() && !region->freed;
  if (!guarded && !shared) return false;
  protect(page_below(address), page_below(address) + Layout::page, unguarded);
  if (!shared) return true;
  const Work access{Work::Is::host,
                    "the host",
                    interrupted_site(context),
                    {{region, interrupted_a_write(context), address - region->address, 1}}};
  if (const std::optional<Fault> race = engine().race_of(access, work_to_guard())) {
    lift_page_guards();  // the next page would only tell the same
    report(*race);
  }
  return true;
}

void on_protection_fault(int number, siginfo_t* signal, void* context) {
  const int saved_errno = errno;
  const bool may_be_guard = signal->si_code == SEGV_ACCERR && !is_attempting();
  if (!may_be_guard || !examine_access(number_of(signal->si_addr), context))
    crash_action.sa_sigaction(number, signal, context);
  errno = saved_errno;
}

}  // namespace

void watch_host_accesses() {
  sigaction(SIGSEGV, nullptr, &crash_action);
  struct sigaction action = crash_action;
  action.sa_sigaction = on_protection_fault;
  sigaction(SIGSEGV, &action, nullptr);
}

void lift_page_guards() {
  for (const Guard& guard : the<Guards>().all) protect(guard.first, guard.end, unguarded);
  the<Guards>().all.clear();
}

void set_page_guards() {
  if (!host_shares_memory()) return;
  std::vector<Guard> wanted;
  for (const Work* work : work_to_guard()) {
    for (const emulator::Touch& touch : work->touches) {
      if (touch.region->on_host() && !touch.region->freed) wanted.push_back(guard_for(touch));
    }
  }
  // The stricter guards come last, so that they hold where two overlap.
  std::sort(wanted.begin(), wanted.end(), [](const Guard& left, const Guard& right) {
    return std::tie(right.protection, left.first) < std::tie(left.protection, right.first);
  });
  std::vector<Guard>& guards = the<Guards>().all;
  for (const Guard& guard : wanted) {
    if (guard.first >= guard.end) continue;
    if (!guards.empty() && guards.back().protection == guard.protection && guard.first <= guards.back().end) {
      guards.back().end = std::max(guards.back().end, guard.end);
    } else {
      guards.push_back(guard);
    }
  }
  for (const Guard& guard : guards) protect(guard.first, guard.end, guard.protection);
}

}  // namespace warplab::emulated
