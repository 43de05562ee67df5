#include "grader/config/installation.h"
#include "tests/server/classroom.h"

using namespace warplab;

// The cluster has a network of its own, so the test proper is started again in there.
TEST_CASE("The server's jobs run on a Slurm node, though one is cancelled and the server is killed", "[slow]") {
  SKIP_IF_ANY(geteuid() == 0 ? lack_of_sandbox() + lack_of_programs("slurmctld slurmd sbatch munged ip")
                             : "needs root");
  const Outcome outcome = User().shell({installation().root / "tests/scripts/with_slurm.sh",
                                        std::filesystem::read_symlink("/proc/self/exe"), "[beside_slurm]"});
  INFO(outcome.out);
  CHECK(outcome.code == 0);
  CHECK_HAS(outcome.out, "All tests passed");
}

TEST_CASE("Beside a Slurm cluster, the server grades and ranks a class on it", "[.][beside_slurm]") {
  const User user;
  Served server(user, {.course = served_course + all_tie, .options = {"--slurm"}});
  const auto running_job = [&] {
    std::string job;
    server.await("a job runs on the node", [&] {
      job = trim(user.shell(words("squeue --noheader --states=RUNNING --format=%i")).out);
      return !job.empty();
    });
    return job;
  };

  const int cancelled = server.send("s1", right_conv("cancelled"));
  user.shell({"scancel", running_job()});
  CHECK(server.finished(cancelled)["verdict"] == "accepted");

  const int orphaned = server.send("s2", right_conv("orphaned"));
  const int wrong = server.send("s3", wrong_conv());
  running_job();
  server.stop();
  server.start();
  CHECK(server.finished(orphaned)["median_us"] > 0);
  CHECK(server.finished(wrong)["verdict"] == "wrong_answer");
  CHECK(server.finished(wrong)["outcome"]["result"]["sandbox"] == true);
  CHECK(server.read("instructor", "/attempts")["attempts"].size() == 3);

  CHECK(server.post("instructor", "/staff/final", {{"lab", "conv_scalar"}}).status == 200);
  await_final(server);
  CHECK(mark_for(server, "s1", cancelled)["score"] == 108);
  CHECK(mark_for(server, "s2", orphaned)["score"] == 108);
  CHECK(mark_for(server, "s3", wrong)["score"] == 0);
  server.await("no job is left behind", [&] { return user.shell(words("squeue --noheader")).out.empty(); });
}
