#include <unistd.h>

#include "grader/config/installation.h"
#include "tests/support/catch.h"
#include "tests/support/own_kit.h"
#include "tests/support/samples.h"
#include "tests/support/user.h"

using namespace warplab;
namespace fs = std::filesystem;

namespace {

const std::string course = R"(assigned = ["conv_sse2", "vector_add"]  # ask Secretname
[labs.conv_sse2]
calls = 12
size = { width = 200, height = 100 }
reference = "tap_pairs.cpp"
deadline = 2031-03-04T23:59:00+01:00
score.points = 40
trusted = ["Secretname"]
[labs.hevc_32]
calls = 12
[server]
url = "https://warplab.example.edu"
[[overrides]]
student = "Secretname"
lab = "conv_sse2"
score = 1
reason = ""
)";

std::string lack_of_root() { return geteuid() == 0 ? "" : "needs root"; }

void run_script(const User& user, const std::string& name) {
  const Outcome outcome = user.shell(
      {installation().root / "tests/scripts" / name, installation().root, installation().programs / "warplab"});
  INFO(outcome.out);
  REQUIRE(outcome.code == 0);
}

}  // namespace

TEST_CASE("The students' copy holds no answer and no name, and keeps their work") {
  const User user;
  user.write("course.toml", course);
  const auto write_kit = [&] { return user.run(words("kit --out copy --course course.toml")); };
  const Outcome first = write_kit();
  REQUIRE(first.code == 0);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(user.path("copy"))) {
    const std::string name = entry.path().lexically_relative(user.path("copy"));
    INFO(name);
    CHECK(!starts_with_any(name, {"solutions", "tests", "benchmarks", ".git/", "labs/hevc", "assets/example_class",
                                  "assets/new_lab", "grader/course", "grader/author", "grader/server", "assets/server",
                                  "prebuilt/lib/libjudge_hevc", "prebuilt/bundle/libsqlite"}));
    if (!entry.is_regular_file()) continue;
    const std::string bytes = read_file(entry);
    CHECK(!contains(bytes, "Secretname"));
    CHECK(!contains(bytes, "// Reference:"));
    if (name.ends_with(".o")) CHECK(!contains(bytes, ".debug_"));
  }
  CHECK(exists(user.path("copy/references/conv_sse2.o")));
  CHECK(exists(user.path("copy/references/conv_sse2.cpu.o")));
  CHECK(!contains(user.read("copy/handout.md"), "HEVC inverse transform"));
  CHECK_HAS(user.read("copy/handout.md"), "| [`conv_sse2`](labs/conv/README.md) | 40 | 2031-03-04 23:59 +01:00 |");
  CHECK_HAS(user.read("copy/handout.md"), "- `conv_sse2`: A right file earns 40 points.");
  CHECK_HAS(user.read("copy/handout.md"), "**To update this copy,**");
  CHECK_HAS(user.read("copy/handout.md"), "| [Vector add](labs/vector_add/README.md) |");
  for (const std::string& name : words("README.md handout.md course.toml"))
    CHECK_HAS(between(user.read("copy/" + name), name == "course.toml" ? "[server]" : "## Your course's server", "## "),
              "https://warplab.example.edu");
  for (const std::string& command : words("serve tokens backup"))
    CHECK_HAS(user.shell({"copy/warplab", command, "out"}).out, "instructor's command");
  CHECK(exists(user.path("copy/references/vector_add.o")) == lack_of_nvcc().empty());
  CHECK(contains(first.out, "no reference to bench against: vector_add") != lack_of_nvcc().empty());

  user.write("copy/labs/conv/conv_sse2.cpp", "my work");
  user.write("copy/labs/vector_add/vector_add.cu", "more work");
  user.write("course.toml", "assigned = ['conv_sse2']");
  CHECK_HAS(write_kit().out, "changed it: labs/conv/conv_sse2.cpp");
  CHECK(!contains(user.read("copy/README.md"), "server"));
  CHECK(user.read("copy/labs/conv/conv_sse2.cpp") == "my work");
  CHECK(user.read("copy/labs/vector_add/vector_add.cu") == "more work");
  CHECK(!exists(user.path("copy/labs/vector_add/lab.toml")));
  CHECK(!contains(user.read("copy/course.toml"), "vector_add"));
}

TEST_CASE("A starter that holds an answer, or most of one, is never handed out") {
  const std::string starter = kit_file("labs/vector_add/vector_add.cu");
  const std::string kernel_only =
      replace_all(starter, "  // TODO: find",
                  "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) c[i] = a[i] + b[i];\n  //");
  const std::string worked = GENERATE_COPY(
      as<std::string>(), cuda_sum(), kit_file("solutions/vector_add/mistakes/no_bounds_guard.cu"), kernel_only,
      replace_all(cuda_sum(), "a[i] + b[i];", "a[i] + b[i]"), starter + "/*\n" + cuda_sum() + "*/",
      replace_all(starter, "  // TODO: find", "  for (; n--; ++c) *c = *a++ - *b++;  //"));
  const User user;
  give_own_kit(user);
  user.write("course.toml", "assigned = ['vector_add']");
  const std::string place = GENERATE("labs", "copy/labs");
  user.write(place + "/vector_add/vector_add.cu", worked);
  const Outcome outcome = user.shell(words("./warplab kit --out copy --course course.toml"));
  CHECK(outcome.code == 2);
  CHECK_HAS(outcome.out, place + "/vector_add/vector_add.cu has been filled in");
  CHECK(!exists(user.path("copy/handout.md")));
}

TEST_CASE("A starter that its author declares a scaffold is handed out, until it changes") {
  const User user;
  give_own_kit(user);
  user.write("course.toml", "assigned = ['vector_add']");
  user.write("labs/vector_add/vector_add.cu", replace_all(cuda_sum(), "a[i] + b[i]", "0 /* TODO */"));
  const auto write_kit = [&] { return user.shell(words("./warplab kit --out copy --course course.toml")); };
  const std::string line = "scaffold = " + std::string(between(write_kit().out, "scaffold = ", " "));
  user.write("labs/vector_add/lab.toml",
             replace_all(user.read("labs/vector_add/lab.toml"), "starter =", line + "\nstarter ="));
  CHECK(write_kit().code == 0);
  user.write("labs/vector_add/vector_add.cu", cuda_sum());
  CHECK(write_kit().code == 2);
}

TEST_CASE("A course.toml of the instructor's in the students' copy stops kit") {
  const User user;
  user.write("copy/course.toml", course);
  user.write("course.toml", course);
  const Outcome outcome = user.run({"kit", "--out", "copy", "--course", GENERATE("course.toml", "copy/course.toml")});
  CHECK(outcome.code == 2);
  CHECK_HAS(outcome.err, "may name students");
  CHECK(user.read("copy/course.toml") == course);
}

TEST_CASE("Gradescope's scripts grade a submission, and the students' copy benches against its references", "[slow]") {
  SKIP_IF_ANY(lack_of_root() + lack_of_sandbox() + lack_of_clang() + lack_of_programs("unzip setpriv"));
  const User user;
  user.write("course.toml", course);
  user.write("autograder/submission/kernel.cu", cuda_sum());
  user.write("autograder/submission/conv_sse2.cpp",
             "#include <unistd.h>\n#include <cstdio>\n#include \"conv.h\"\n"
             "void conv5x5(const std::uint8_t*, int, std::uint8_t*, int, int, int, Filter) {\n"
             "  char out[99];\n  std::sprintf(out, \"/proc/%d/fd/1\", getppid());\n"
             "  std::printf(\"root %d, forged %d\\n\", getuid() == 0, std::fopen(out, \"a\") || "
             "std::fopen(\"/autograder/results/results.json\", \"a\"));\n}\n");
  run_script(user, "gradescope.sh");
  const Json results = Json::parse(user.read("autograder/results/results.json"));
  CHECK(results["score"] == 100);
  CHECK(results["tests"][0]["status"] == "passed");
  CHECK(results["tests"][1]["score"] == 0);
  CHECK_HAS(results["tests"][1]["output"].dump(), "root 0, forged 0");
  const Json benched = Json::parse(user.read("with.json"));
  CHECK(benched["reference"]["median_us"] > 0);
  // The course's 12 calls are 2 a round, and a disturbed round is made up for.
  CHECK(benched["timing"]["rounds"] >= 6);
  CHECK(benched["timing"]["iterations"] == 2 * benched["timing"]["rounds"].get<int>());
  CHECK(Json::parse(user.read("without.json"))["reference"].is_null());
  CHECK(Json::parse(user.read("without.json"))["timing"]["median_us"] > 0);
}

TEST_CASE("The students' copy gives a verdict without building anything, wherever it is unpacked", "[slow]") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_sse2"));
  const User user;
  user.write("course.toml", course);
  run_script(user, "prebuilt.sh");
}

TEST_CASE("A students' copy builds its checker if the prebuilt one cannot run", "[slow]") {
  SKIP_IF_ANY(lack_of_clang());
  const User user;
  user.write("course.toml", course);
  run_script(user, "fallback.sh");
}

TEST_CASE("Every header of a problem is handed out") {
  const User user;
  give_own_kit(user);
  user.write("course.toml", "assigned = ['vector_add']");
  user.write("labs/vector_add/sizes.cuh", "// a second header");
  CHECK(user.shell(words("./warplab kit --out copy --course course.toml")).code == 0);
  CHECK(user.read("copy/labs/vector_add/sizes.cuh") == "// a second header");
}

TEST_CASE("A course's own --gpus option replaces the --gres that Slurm would refuse beside it") {
  SKIP_IF_ANY(lack_of_nvcc());
  User user;
  user.write("bin/sbatch", "#!/bin/sh\necho \"$@\"\nexit 1\n");
  permissions(user.path("bin/sbatch"), fs::perms::owner_all);
  user.environment["PATH"] = user.path("bin").string() + ":" + std::getenv("PATH");
  user.write("class/eva/vector_add.cu", cuda_sum());
  const std::string option = GENERATE("--gpus=a100:1", "--partition=gpu");
  user.write("course.toml", "slurm.options = ['" + option + "']");
  const std::string said = user.run(words("grade class --out out --course course.toml --slurm")).err;
  CHECK_HAS(said, option);
  CHECK(contains(said, "--gres") == (option == "--partition=gpu"));
}

TEST_CASE("A clone gets a new lab and is installed, which works with the clone gone", "[slow]") {
  SKIP_IF_ANY(lack_of_clang());
  SKIP_IF_ANY(exists(installation().root / ".git") ? lack_of_programs("git cpack dpkg-shlibdeps file")
                                                   : "needs a git checkout");
  run_script(User(), "install.sh");
}

TEST_CASE("A class is graded on a Slurm node, though one task is requeued and one cancelled", "[slow]") {
  SKIP_IF_ANY(lack_of_root() + lack_of_sandbox() + lack_of_programs("slurmctld slurmd sbatch munged ip"));
  const User user;
  user.write("course.toml",
             "slurm = { files_per_task = 2, tasks_at_once = 1 }\nscore.cpu_margin_percent = 1e6\n"
             "labs.conv_scalar = { calls = 12, size = { width = 200, height = 100 } }\n");
  for (const char* const student : {"a", "b", "c", "d"})
    user.write(std::string("class/") + student + "/conv_scalar.cpp", scalar_conv());
  user.write("class/e/conv_scalar.cpp", kit_file("solutions/conv_scalar/mistakes/no_clamp.cpp"));
  user.write("class/e/vector_add.cu", cuda_sum());
  run_script(user, "slurm.sh");
  std::string scores;
  const Json leaderboard = Json::parse(user.read("out/leaderboard.json"));
  for (const Json& lab : leaderboard["labs"]) {
    for (const Json& entry : lab["entries"]) scores += entry["score"].dump() + " ";
  }
  CHECK(scores == "100 0 0 0 0 108 108 108 108 0 ");
}

TEST_CASE("A new lab needs a name that is free") {
  for (const char* const name : {"conv", "conv_sse2", "../up", "Big", "time"})
    CHECK(User().run({"new-lab", name}).code == 2);
}
