#include "grader/runner/emulated/runtime.h"

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <new>
#include <sstream>
#include <utility>

#include "grader/runner/emulated/errors.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/emulated/page_guards.h"

namespace warplab::emulated {
namespace {

thread_local const Site* current_site = nullptr;
std::atomic<int> engine_depth = 0;

std::vector<std::string> list_in(const char* variable) {
  const char* const value = std::getenv(variable);
  std::istringstream text(value != nullptr ? value : "");
  std::vector<std::string> items;
  for (std::string item; std::getline(text, item, ':');) items.push_back(item);
  return items;
}

emulator::Device* load_engine() {
  std::vector<std::string> modules;
  for (const std::string& path : list_in("WARPLAB_PTX")) {
    const std::ifstream file(path);
    if (!file) report_machine_fault("the emulator cannot read " + path);
    modules.push_back((std::ostringstream() << file.rdbuf()).str());
  }
  emulator::Device* device = nullptr;
  in_engine([&] {
    device = new emulator::Device(std::move(modules), list_in("WARPLAB_LIBRARY_PATHS"), {report, print_later});
  });
  return device;
}

}  // namespace

cudaError_t attempt(Task call, const Site& site) {
  const std::lock_guard lock(runtime_mutex());
  const Site* const outer_site = std::exchange(current_site, &site);
  cudaError_t code = cudaSuccess;
  lift_page_guards();
  try {
    call();
  } catch (const Refused& refused) {
    code = note_error(refused, site);
  } catch (const emulator::FatalFault& fatal) {
    fail(fatal.fault);
  }
  if (outer_site == nullptr) set_page_guards();
  current_site = outer_site;
  return code;
}

const Site& call_site() { return *current_site; }

bool is_attempting() { return current_site != nullptr; }

std::recursive_mutex& runtime_mutex() { return the<std::recursive_mutex>(); }

emulator::Device& engine() {
  static emulator::Device* const device = load_engine();
  return *device;
}

void in_engine(Task work) {
  struct Visit {
    Visit() { ++engine_depth; }
    ~Visit() { --engine_depth; }
  };
  try {
    const Visit visit;
    work();
  } catch (const std::bad_alloc&) {
    cannot_run("this within its limit of memory");
  } catch (const std::exception& error) {
    cannot_run(std::string("this, because of a fault of its own: ") + error.what());
  }
}

bool is_in_engine() { return engine_depth > 0; }

}  // namespace warplab::emulated
