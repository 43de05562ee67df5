// The course server's speed, on loopback.
//
//   course_server submit LAB [RUNS]           from `warplab submit` to a time, on an idle server
//   course_server rush [HAND_INS]             so many within 10 s, while the workers are busy
//   course_server large [STUDENTS ATTEMPTS]   the leaderboard and the memory at the end of a semester
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <fstream>
#include <random>
#include <thread>

#include "common/text.h"
#include "grader/compile/read_source.h"
#include "grader/config/installation.h"
#include "grader/server/classroom.h"
#include "grader/server/queue.h"
#include "tests/support/descendants.h"
#include "tests/support/served.h"

using namespace warplab;
namespace fs = std::filesystem;

namespace {

double seconds_since(Clock::time_point start) { return 1e-6 * microseconds_since(start); }

template <class Work>
double seconds_for(Work work) {
  const Clock::time_point start = Clock::now();
  work();
  return seconds_since(start);
}

void print_spread(const std::string& what, std::vector<double> seconds) {
  std::sort(seconds.begin(), seconds.end());
  const auto milliseconds_at = [&](std::size_t percent) {
    return 1e3 * seconds.at((seconds.size() * percent + 99) / 100 - 1);
  };
  fmt::print("{}, {} times: median {:.1f} ms, 99% within {:.1f} ms, at most {:.1f} ms\n", what, seconds.size(),
             milliseconds_at(50), milliseconds_at(99), milliseconds_at(100));
}

// Of the process alone, since it started. 0 once it has ended.
double peak_megabytes_of(pid_t process) {
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/{}/status", process)), status, '\0');
  return 1024e-6 * leading_number(trim(between(status, "VmHWM:", "kB")));
}

void print_memory_of_server() {
  fmt::print("the server's peak memory: {:.0f} MB\n", peak_megabytes_of(descendants_running("serve").at(0)));
}

std::string student_numbered(int number) { return fmt::format("s{}", number); }

std::string roster_of(int students) {
  std::string roster = "id,name,email\n";
  for (int number = 0; number < students; ++number)
    roster += fmt::format("{0},Example Student {1},{0}@example.org\n", student_numbered(number), number);
  return roster;
}

// The server does not run the same text twice.
std::string numbered(const std::string& text, int number) { return fmt::format("{}// attempt {}\n", text, number); }

Source reference_of(const Lab& lab) { return read_kit_source(lab, lab.settings.reference); }

Json upload_of_reference(const Lab& lab, int number) {
  const Source source = reference_of(lab);
  Json upload = upload_of(numbered(source.files.at(source.main), number), "submit", lab.name);
  for (const auto& [name, bytes] : source.files) {
    if (name != source.main) upload["files"].push_back({{"name", name}, {"base64", base64_of(bytes)}});
  }
  return upload;
}

void measure_submit(const Lab& lab, int runs) {
  User user;
  Served server(user, {.course = fmt::format("assigned = [\"{}\"]\nserver.hand_ins_per_hour = {}\n", lab.name, runs)});
  user.environment = {{"WARPLAB_SERVER", server.url()}, {"WARPLAB_TOKEN", server.token("s1")}};
  const Source source = reference_of(lab);
  for (const auto& [name, bytes] : source.files) user.write(name, bytes);
  std::vector<double> seconds;
  for (int run = 0; run < runs; ++run) {
    user.write(source.main, numbered(source.files.at(source.main), run));
    Outcome outcome;
    seconds.push_back(seconds_for([&] { outcome = user.run({"submit", lab.name, source.main, "--json"}); }));
    if (outcome.code != 0 || outcome.json()["timing"].is_null())
      throw GraderError("the reference got no time:\n" + outcome.out + outcome.err);
    std::this_thread::sleep_for(std::chrono::seconds(1));  // until the leaderboard has it, and the server is idle
  }
  fmt::print("on {}\n", server.read("instructor", "/staff/status")["machine"].get<std::string>());
  print_spread(lab.name + " from submit to a time", seconds);
}

// Each student sends at their own moment, however slowly the others are answered, and is timed from that moment.
void measure_rush(int students) {
  const User user;
  const Lab lab = lab_named("conv_scalar");
  Served server(user, {.course = "assigned = [\"conv_scalar\"]\n", .roster = roster_of(students)});
  std::vector<HttpRequest> requests;
  requests.reserve(students);
  for (int number = 0; number < students; ++number)
    requests.push_back(server.request(student_numbered(number), "POST", "/attempts", upload_of_reference(lab, number)));
  const std::size_t workers = server.read("instructor", "/staff/status")["workers"].size();
  for (int number = 0; number < std::min<int>(students, static_cast<int>(workers)); ++number)
    server.post(student_numbered(number), "/attempts", upload_of_reference(lab, -1));
  server.await("the workers are busy", [] { return !descendants_running("work").empty(); });

  std::vector<double> seconds(students);
  std::atomic<int> receipts = 0;
  std::vector<std::thread> senders;
  senders.reserve(students);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same moments in every run
  for (int number = 0; number < students; ++number) {
    senders.emplace_back([&, number, moment = in_seconds(std::uniform_real_distribution(0.5, 10.5)(random))] {
      std::this_thread::sleep_until(moment);
      if (HttpConnection(server.port()).ask(requests[number]).status == 201) ++receipts;
      seconds[number] = seconds_since(moment);
    });
  }
  for (std::thread& sender : senders) sender.join();
  fmt::print("{} of {} hand-ins within 10 s got a receipt\n", receipts.load(), students);
  print_spread("a receipt", seconds);
  print_memory_of_server();
  if (receipts != students) throw GraderError("some were refused:\n" + server.output());
}

// Adds finished hand-ins, with copies of each lab's real outcome and times within a factor of 4 of it.
void fill_queue(const fs::path& folder, const std::map<std::string, Json>& outcomes, int students, int attempts) {
  const server::Classroom classroom(installation(), folder);
  server::ServerFile file(folder);
  file.database.run("PRAGMA synchronous = OFF");
  server::Queue queue(file, {});
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same class in every run
  const std::vector<Lab>& labs = classroom.course().labs;
  const int of_a_lab = attempts / static_cast<int>(labs.size()) + 1;
  for (int first = 0; first < attempts; first += of_a_lab) {
    const Lab& lab = labs.at(first / of_a_lab);
    const server::Terms terms(lab);
    const Source reference = reference_of(lab);
    for (int number = first; number < std::min(attempts, first + of_a_lab); ++number) {
      Task task{Task::Kind::submit, reference};
      task.source.files[reference.main] = numbered(reference.files.at(reference.main), number);
      const Person& person = *classroom.person(student_numbered(number % students));
      const std::int64_t received = server::seconds_now() - 3600 - std::int64_t{60} * (attempts - number);
      const std::int64_t id = queue
                                  .add({{person.key, person.identity},
                                        lab.name,
                                        task,
                                        {},
                                        fmt::format("key {:8}", number),
                                        received,
                                        server::Priority::hand_in},
                                       {})
                                  .id;
      JsonValue outcome = outcomes.at(lab.name);
      outcome["result"]["sha256"] = sha256_of(task.source);
      const double factor = std::uniform_real_distribution(1.0, 4.0)(random);
      for (const char* const figure : {"median_us", "low_us", "high_us", "ratio", "ratio_low", "ratio_high"}) {
        JsonValue& value = outcome["result"]["timing"][figure];
        value = factor * value.get<double>();
      }
      queue.finish(id, outcome, terms);
    }
  }
}

// Looks at the server's `publish` processes every 10 ms.
class PublishWatch {
 public:
  PublishWatch() = default;
  PublishWatch(const PublishWatch&) = delete;
  PublishWatch& operator=(const PublishWatch&) = delete;
  ~PublishWatch() {
    ends_ = true;
    thread_.join();
    double longest = 0;
    for (const auto& [process, life] : lives_) longest = std::max(longest, life.second);
    fmt::print("  meanwhile publish ran {} times, for at most {:.1f} s and with at most {:.0f} MB\n", lives_.size(),
               longest, megabytes_);
  }

 private:
  void watch() {
    for (; !ends_; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
      for (const pid_t process : descendants_running("publish")) {
        auto& life = lives_.try_emplace(process, Clock::now(), 0).first->second;
        life.second = seconds_since(life.first);
        megabytes_ = std::max(megabytes_, peak_megabytes_of(process));
      }
    }
  }

  std::map<pid_t, std::pair<Clock::time_point, double>> lives_;  // when each was first seen, and for how long
  double megabytes_ = 0;
  std::atomic<bool> ends_ = false;
  std::thread thread_{[this] { watch(); }};
};

void measure_answers(Served& server, const std::string& who, const std::string& path) {
  std::vector<double> seconds(200);
  HttpAnswer answer;
  for (double& each : seconds) each = seconds_for([&] { answer = server.get(who, path); });
  if (answer.status != 200) throw GraderError(path + " was refused: " + answer.body);
  print_spread(fmt::format("GET {} ({} kB)", path, answer.body.size() / 1000), seconds);
}

void measure_large_class(int students, int attempts) {
  const User user;
  const std::vector<std::string> labs{"conv_scalar", "conv_sse2", "conv_avx2"};
  std::string course = "assigned = " + Json(labs).dump() + "\n";
  for (const std::string& lab : labs)
    course +=
        "labs." + lab + " = { calls = 12, size = { width = 200, height = 100 }, deadline = 2999-01-01T00:00:00Z }\n";
  // The students after the class have handed in nothing, so their first file must show.
  const int newcomers = 3;
  Served server(user, {.course = course, .roster = roster_of(students + newcomers)});
  const auto hand_in = [&](int student, const std::string& lab) {
    const HttpAnswer receipt =
        server.post(student_numbered(student), "/attempts", upload_of_reference(lab_named(lab), -1));
    Json attempt = server.finished(receipt.json().at("id"));
    if (attempt["median_us"].is_null()) throw GraderError("the reference got no time: " + attempt.dump());
    return attempt;
  };
  std::map<std::string, Json> outcomes;
  for (const std::string& lab : labs) outcomes[lab] = hand_in(0, lab)["outcome"];
  server.stop(SIGTERM);
  fill_queue(user.path("out"), outcomes, students, attempts);

  const auto await_pages = [&] {
    server.await(
        "the pages are written",
        [&] {
          return exists(user.path("out/results/" + labs.back() + "/" + student_numbered(students - 1) + ".json")) &&
                 descendants_running("publish").empty();
        },
        3600);
  };
  {
    const PublishWatch watch;
    fmt::print("starting, with {} attempts of {} students new to the store: {:.1f} s\n", attempts, students,
               seconds_for([&] { server.start(); }));
  }
  {
    const PublishWatch watch;
    fmt::print("writing the folder's pages and tables: {:.1f} s\n", seconds_for(await_pages));
  }
  const std::string board = "/leaderboard/" + labs[0];
  measure_answers(server, "", "/leaderboard");
  measure_answers(server, "", board);
  measure_answers(server, "s1", "/me");
  measure_answers(server, "s1", "/attempts");
  measure_answers(server, "instructor", "/staff/class");
  {
    const PublishWatch watch;
    std::vector<double> seconds;
    for (int student = students; student < students + newcomers; ++student) {
      const std::size_t before = server.read("", board)["entries"].size();
      hand_in(student, labs[0]);
      seconds.push_back(seconds_for([&] {
        server.await(
            "it is on the board", [&] { return server.read("", board)["entries"].size() > before; }, 3600);
      }));
    }
    print_spread("from a hand-in's time to the leaderboard", seconds);
  }
  print_memory_of_server();
  for (const char* const file : {"server.sqlite", "store.sqlite"})
    fmt::print("{}: {} MB\n", file, file_size(user.path("out") / file) / 1'000'000);
}

}  // namespace

int main(int count, char** arguments) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::vector<std::string> line(arguments + 1, arguments + count);
  const auto number = [&](std::size_t index, int otherwise) {
    return index < line.size() ? std::max(1, leading_number(line[index])) : otherwise;
  };
  const std::string measure = line.empty() ? "" : line[0];
  if (measure == "submit" && line.size() > 1) {
    measure_submit(lab_named(line[1]), number(2, 5));
  } else if (measure == "rush") {
    measure_rush(number(1, 500));
  } else if (measure == "large") {
    measure_large_class(number(1, 1000), number(2, 50'000));
  } else {
    throw GraderError("usage: course_server submit LAB [RUNS] | rush [HAND_INS] | large [STUDENTS ATTEMPTS]");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
