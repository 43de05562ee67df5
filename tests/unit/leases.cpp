#include "grader/machine/leases.h"

#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <future>

#include "grader/base/process.h"
#include "grader/config/installation.h"
#include "tests/support/catch.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

// Keeps a test's leases apart from the machine's.
struct OwnLeases {
  OwnLeases() { setenv("WARPLAB_LEASES", user.path().c_str(), 1); }
  OwnLeases(const OwnLeases&) = delete;
  OwnLeases& operator=(const OwnLeases&) = delete;
  ~OwnLeases() { unsetenv("WARPLAB_LEASES"); }

  User user;
};

// Asks for a lease on another thread, and is made once that has said that it waits.
class Contender {
 public:
  Contender(const std::string& name, Lease::Mode mode) {
    lease_ = std::async(std::launch::async, [this, name, mode] {
      return Lease(name, mode, {"it", [this](const Step& /*step*/) { waits_.set_value(); }, StopToken(signal_)});
    });
    REQUIRE(waits_.get_future().wait_for(std::chrono::minutes(1)) == std::future_status::ready);
  }
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  ~Contender() { interrupt(); }

  void interrupt() { signal_ = SIGINT; }
  Lease lease() { return lease_.get(); }

 private:
  std::atomic<int> signal_{0};
  std::promise<void> waits_;
  std::future<Lease> lease_;
};

const Lease::Waiting no_wait{"it", [](const Step& step) { FAIL(step.text); }};

}  // namespace

TEST_CASE("Checks share a lease, and one who waits to time goes before later checks") {
  const OwnLeases own;
  std::optional<Lease> first(std::in_place, "gpu", Lease::Mode::shared, no_wait);
  std::optional<Lease> second(std::in_place, "gpu", Lease::Mode::shared, no_wait);
  CHECK(Lease::if_free("another-gpu"));
  Contender timing("gpu", Lease::Mode::exclusive);
  Contender late_check("gpu", Lease::Mode::shared);
  first.reset();
  second.reset();
  // Whoever has just had a turn cannot take the next.
  CHECK(!Lease::if_free("gpu"));
  timing.lease();
  late_check.lease();
  CHECK(Lease::if_free("gpu"));
}

TEST_CASE("The wait for a lease can be interrupted, and ends by itself if the holder is stuck") {
  const OwnLeases own;
  const std::optional<Lease> held = Lease::if_free("stuck");
  Contender contender("stuck", Lease::Mode::exclusive);
  contender.interrupt();
  CHECK_THROWS_AS(contender.lease(), Interrupted);

  std::string said;
  const Lease given_up("stuck", Lease::Mode::exclusive, {"it", [&](const Step& step) { said = step.text; }, {}, 0});
  CHECK_HAS(said, "the work goes on");
  const Lease next_round("stuck", Lease::Mode::exclusive, no_wait);
}

TEST_CASE("Any user can open a lease's file, and what else lies under its name is left alone") {
  const OwnLeases own;
  const mode_t before = umask(077);
  CHECK(Lease::if_free("plain"));
  umask(before);
  CHECK(static_cast<int>(status(own.user.path("warplab-plain")).permissions()) == 0444);

  create_symlink(own.user.path("canary"), own.user.path("warplab-link"));
  REQUIRE(mkfifo(own.user.path("warplab-pipe").c_str(), 0666) == 0);
  for (const char* const name : {"link", "pipe", "in/no/folder"})
    const Lease lease(name, Lease::Mode::exclusive, no_wait);
  CHECK(!exists(own.user.path("canary")));
}

TEST_CASE("A CPU lab is pinned to a free core rather than wait for a taken one") {
  const std::vector<int> cores = allowed_cores();
  SKIP_IF_ANY(cores.size() < 2 ? "needs two cores" : "");
  const OwnLeases own;
  Testbed testbed{installation()};
  testbed.on_wait = no_wait.progress;
  for (const int free_core : {cores.front(), cores.back()}) {
    std::vector<Lease> taken;
    for (const int core : cores) {
      if (core != free_core) taken.push_back(Lease::if_free("core-" + std::to_string(core)).value());
    }
    const TimingLease lease(lab_named("conv_scalar"), testbed);
    CHECK(allowed_cores() == std::vector{free_core});
    CHECK(!Lease::if_free("core-" + std::to_string(free_core)));
  }
  CHECK(allowed_cores() == cores);
}

TEST_CASE("A CUDA lab's timing waits for the checks on its GPU, and for no other") {
  const OwnLeases own;
  Testbed testbed{installation()};
  testbed.machine.gpu = Gpu{.name = "made up", .bus_id = "0000:01:00.0"};
  Testbed other = testbed;
  other.machine.gpu->bus_id = "0000:02:00.0";
  other.on_wait = no_wait.progress;
  std::optional<Lease> check = lease_gpu(testbed, Lease::Mode::shared);
  const TimingLease elsewhere(lab_named("vector_add"), other);
  std::string said;
  testbed.on_wait = [&](const Step& step) {
    said = step.text;
    check.reset();
  };
  const TimingLease timing(lab_named("vector_add"), testbed);
  CHECK_HAS(said, "waiting for the GPU");
}

TEST_CASE("A process can tell that another has the GPU open, until that one is killed") {
  const OwnLeases own;
  const Presence presence("gpu");
  CHECK(!presence.has_company());
  const pid_t child = checked(fork(), "start a process");
  if (child == 0) {
    const Presence other("gpu");
    const std::optional<Lease> lease = Lease::if_free("gpu");
    raise(SIGSTOP);
    _exit(lease ? 0 : 1);
  }
  waitpid(child, nullptr, WUNTRACED);
  CHECK(presence.has_company());
  CHECK(!Lease::if_free("gpu"));
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  CHECK(!presence.has_company());
  CHECK(Lease::if_free("gpu"));
}

TEST_CASE("bench says that it waits while every core is leased, and then times the file") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_scalar"));
  const OwnLeases own;
  own.user.write("mine.cpp", scalar_conv());
  own.user.write("course.toml", "[labs.conv_scalar]\ncalls = 12\nsize = { width = 200, height = 100 }\n");
  std::vector<Lease> taken;
  for (const int core : allowed_cores()) taken.push_back(Lease::if_free("core-" + std::to_string(core)).value());
  Process bench({{installation().programs / "warplab", "bench", "conv_scalar", "mine.cpp", "--course", "course.toml"},
                 own.user.path()});
  while (!contains(bench.output(), "waiting for a core")) REQUIRE(!bench.wait_for_exit(in_seconds(1)));
  taken.clear();
  CHECK(bench.wait_for_exit(in_seconds(600)) == 0);
  CHECK_HAS(bench.output(), "median");
}
