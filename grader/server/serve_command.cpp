#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/scratch.h"
#include "grader/course/results_folder.h"
#include "grader/server/class_files.h"
#include "grader/server/commands.h"
#include "grader/server/demo_class.h"
#include "grader/server/http_server.h"
#include "grader/server/routes.h"

namespace warplab::server {
namespace {

constexpr std::chrono::milliseconds tick_time(100);

std::optional<Certificate> certificate_of(const ServeOptions& options) {
  if (!options.certificate) return std::nullopt;
  return Certificate{read_text(*options.certificate), read_text(options.key.value())};
}

Transport transport_of(const ServeOptions& options) {
  return options.certificate ? Transport::tls : options.behind_proxy ? Transport::proxy : Transport::loopback;
}

// A Slurm job makes its own sandbox on its own node, and fails without one.
void require_workers(const ServeOptions& options, const Invocation& invocation) try {
  if (options.slurm && !find_program("sbatch")) throw InputError("--slurm needs Slurm's sbatch, which is not on PATH");
  if (!options.slurm) const Sandbox trial(invocation.installation, invocation.stop);
} catch (const NoSandbox& obstacle) {
  throw GraderError(
      fmt::format("the server runs strangers' code only in a sandbox, and none can be made: {}. To mend: {}",
                  obstacle.what(), obstacle.remedy));
}

// Each connection takes a descriptor, and may be closed by its peer while it is written to.
void prepare_for_connections() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 8192));
  setrlimit(RLIMIT_NOFILE, &files);
  std::signal(SIGPIPE, [](int /*number*/) {});
}

// All is checked before the folder is made, so a slip leaves nothing behind.
Receipt open_folder(const Installation& installation, const std::filesystem::path& folder, const ClassFiles& files) {
  Store store(installation, folder, Store::Access::read);
  with_class_files(installation, store.load_settings(), files);
  prepare_folder(folder);
  return store.last_receipt();
}

void keep_up(Service& service, Publisher& publisher, FinalTiming& final_timing, StopToken stop) {
  for (;; std::this_thread::sleep_for(tick_time)) {
    stop.throw_if_stopped();
    try {
      publisher.tick(stop);
      final_timing.tick(publisher);
    } catch (const std::exception& error) {
      service.problems.note(Problems::With::publishing, fmt::format("the leaderboard stands still: {}", error.what()));
      std::this_thread::sleep_for(10 * tick_time);
    }
  }
}

}  // namespace

ExitCode serve_command(const ServeOptions& options, const Invocation& invocation) try {
  const Installation& installation = invocation.installation;
  if (!options.folder && !options.demo) throw InputError("serve needs the folder for the results, or --demo");
  std::optional<Certificate> certificate = certificate_of(options);
  Listener listener = listen_on(options.listen, transport_of(options));
  require_workers(options, invocation);
  const Scratch demo;
  const ClassFiles files =
      options.demo ? write_demo_class(installation, demo.path()) : static_cast<const ClassFiles&>(options);
  const std::filesystem::path folder =
      options.demo ? demo.path() / "results" : std::filesystem::absolute(*options.folder);
  const Receipt last = open_folder(installation, folder, files);
  const Lock serving(folder / ".serving");
  if (serving.held_by_another()) throw InputError("another server is running on " + folder.string());

  ServerFile file(folder);
  Tokens tokens(file);
  Queue queue(file, last);
  Service service{installation, folder, options.slurm, queue, Problems(invocation.console.print_error)};
  Publisher publisher(service, files, invocation.stop);
  const std::string greeting = options.demo ? start_demo_class(service, tokens, demo.path()) : "";
  const Testbed testbed = invocation.testbed(options.slurm ? Probe::cpu_only : Probe::cpu_and_gpu);
  Workers workers(service, testbed);
  FinalTiming final_timing(service, workers);
  Gate gate(tokens, listener.transport);
  Starters starters(service, invocation.stop);
  const Site site{service, gate, publisher, workers, final_timing, starters, testbed.machine, files, invocation.stop};

  prepare_for_connections();
  const std::string url = listener.url;
  HttpServer http(
      std::move(listener), std::move(certificate), [&](const HttpRequest& request) { return admit(site, request); },
      [&](std::string_view why) {
        service.problems.note(Problems::With::requests, fmt::format("a request failed: {}", why));
      });
  const Background watchdog(invocation.stop, [&](StopToken stop) {
    for (;; std::this_thread::sleep_for(tick_time)) {
      stop.throw_if_stopped();
      http.end_slow_connections();
    }
  });
  if (!options.slurm && testbed.machine.gpu_obstacle)
    invocation.console.print_error("CUDA labs are emulated and not timed: " + testbed.machine.gpu_obstacle->why);
  invocation.console.print(greeting + "Serving on " + url + "\n");
  keep_up(service, publisher, final_timing, invocation.stop);
  return exit_accepted;
} catch (const Interrupted&) {
  return exit_accepted;  // this is how a server ends
}

}  // namespace warplab::server
