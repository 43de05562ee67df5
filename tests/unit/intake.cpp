// Which file of a download is whose, and for which lab.
#include "common/text.h"
#include "tests/support/catch.h"
#include "tests/support/scripted_class.h"

using namespace warplab;

namespace {

const std::string latest = "score.attempt = 'latest'";

struct Taken : ScriptedClass {
  explicit Taken(const std::vector<Zipped>& files, const Given& given = {}) { grade(files, given); }

  std::string header(const std::string& student, const std::string& name) const {
    return entry(student).source->files.at(name);
  }
};

}  // namespace

TEST_CASE("Canvas's files go by user id, and a resubmission replaces file and header") {
  const Taken found({{"examplea_11_100_vector_add.cu", sum("old")},
                     {"examplea_11_205_vector_add-1.cu", sum("new", "#include \"helper.h\"\n#include \"my.util.h\"")},
                     {"examplea_11_101_helper.h", "old"},
                     {"examplea_11_206_helper-1.h", "new"},
                     {"examplea_11_207_my-1.util.h", "util"},
                     {"sampleb_LATE_12_300_my_1_2_kernel.cu", sum("b")},
                     {"LATE_anon_13_400_project-2.zip", zip_of({{"p/kernel.cu", sum("c")}})},
                     {"anon_k3Xp9_500_kernel.cu", sum("d")}},
                    {.course = latest, .zipped = GENERATE(true, false)});
  CHECK(found.chosen() == ByStudent{{"11", "new"}, {"12", "b"}, {"13", "c"}, {"k3Xp9", "d"}});
  CHECK(found.header("11", "helper.h") == "new");
  CHECK(found.header("11", "my.util.h") == "util");
  CHECK(found.entry("11").attempts == 2);
  CHECK(found.entry("11").days_late == 0);
  CHECK(found.entry("12").days_late == 1);
  CHECK(found.entry("13").days_late == 1);
  CHECK(found.reason_for("_101_") == "no graded file includes it");
}

TEST_CASE("Names with dates or other numbers in them are not taken for Canvas's") {
  const std::string suffix =
      GENERATE("_2031_04_01.zip", "_2031_11_12_lab.zip", "_12_11_2031.zip", "_20311112_1405_a.zip", "_1_2_lab.zip");
  const auto zipped = [](const char* script) { return zip_of({{"vector_add.cu", sum(script)}}); };
  CHECK(Taken({{"kiss" + suffix, zipped("k")}, {"nagy" + suffix, zipped("n")}}).chosen().size() == 2);
  const Taken dated({{"kiss_2031_03_30.zip", zipped("k")}, {"nagy_2031_11_12.zip", zipped("n")}},
                    {.roster = "id,name\nS1,Anna Kiss\nS2,Bela Nagy\n2031,Yo Year"});
  CHECK(dated.chosen() == ByStudent{{"S1", "k"}, {"S2", "n"}, {"2031", "missing"}});
}

TEST_CASE("Moodle's three layouts are read within a wrapper, and namesakes stay apart") {
  const Taken found({{"Course/Pe\u0301lda E\u0301va_5_assignsubmission_file/vector_add.cu", sum("a")},
                     {"Course/例 太郎_6_assignsubmission_file_/kernel.cu", sum("b")},
                     {"Course/Jo Sample_7_assignsubmission_file_vector_add.cu", sum("c")},
                     {"Course/Jo Sample_8_assignsubmission_file/Vector Add (1).CU", sum("d")},
                     {"Course/Al Text_9_assignsubmission_onlinetext/onlinetext.html"},
                     {"__MACOSX/Course/._x.cu"},
                     {"Course/.DS_Store"}},
                    {.zipped = GENERATE(true, false)});
  CHECK(
      found.chosen() ==
      ByStudent{
          {"Példa Éva", "a"}, {"例 太郎", "b"}, {"Jo Sample (7)", "c"}, {"Jo Sample (8)", "d"}, {"Al Text", "doubt"}});
  CHECK(found.leaderboard().unused.size() == 1);
}

TEST_CASE("Blackboard's latest attempt is found, with the name from its receipt") {
  const Taken found(
      {{"Lab_1_a_b_attempt_2031-03-04-21-07-00_vector_add.cu", sum("old")},
       {"Lab_1_a_b_attempt_2031-03-04-21-07-30_other.cu", sum("new")},
       {"Lab_1_a_b_attempt_2031-03-04-21-07-30.txt", "Name: Ann (Nan) Example (a_b)\r\nAssignment: Lab 1"},
       {"Lab_1_c_b_attempt_2031-03-01-10-00-00_vector_add.cu", sum("c")}},
      {.course = latest});
  CHECK(found.chosen() == ByStudent{{"a_b", "new"}, {"c_b", "c"}});
  CHECK(found.entry("a_b").name == "Ann (Nan) Example");
}

TEST_CASE("Brightspace's latest attempt is found across noon and the months, and a student without a date is known") {
  const Taken found({{"index.html"},
                     {"1-9 - Ann Example - Mar 4, 2031 1159 AM/vector_add.cu", sum("old")},
                     {"1-9 - Ann Example - Mar 4, 2031 107 PM/vector_add.cu", sum("new")},
                     {"2-9 - Bo Sample-Case - 31 March, 2031 2107 - vector_add.cu", sum("old")},
                     {"2-9 - Bo Sample-Case - 01 April 2031 1205 AM - vector_add.cu", sum("new")},
                     {"3-9 - Cy Odd - 04.03.31 907/vector_add.cu", sum("c")}},
                    {.course = latest + "\nlabs.vector_add.deadline = 2031-03-04T12:00:00Z"});
  CHECK(found.chosen() == ByStudent{{"Ann Example", "new"}, {"Bo Sample-Case", "new"}, {"Cy Odd", "c"}});
  CHECK(found.reason_for("index") == "not listed");
  CHECK_HAS(found.notes(), "Cy Odd has no late penalty, since the date '04.03.31 907' cannot be read");
}

TEST_CASE("No choice of a file's name passes it off as another student's") {
  const std::string late = "_attempt_2031-03-09-10-00-00_";
  CHECK(Taken({{"ann_1_10_k.cu", sum("a")}, {"mal_2_20_x_1" + late + "k.cu", sum("m")}}).chosen() ==
        ByStudent{{"1", "a"}, {"2", "m"}});
  CHECK(Taken({{"L_ann" + late + "k.cu", sum("a")}, {"L_mal" + late + "ann" + late + "k.cu", sum("m")}}).chosen() ==
        ByStudent{{"ann", "a"}, {"mal", "m"}});
  CHECK(Taken({{"Ann_1_assignsubmission_file_k.cu", sum("a")},
               {"Mal_2_assignsubmission_file_x_1_assignsubmission_file_k.cu", sum("m")}})
            .chosen() == ByStudent{{"Ann", "a"}, {"Mal", "m"}});
}

TEST_CASE("A Gradescope submission belongs to each of its submitters") {
  const Taken found(
      {{"export/submission_7/vector_add.cu", sum("pair")},
       {"export/submission_metadata.yml",
        "submission_7:\n  :submitters:\n  - :name: Ann Example\n    :sid: '007'\n    :email: a@example.org\n"
        "  - :name: Bo Sample\n    :sid:\n    :email: b@example.org\n"
        "  :created_at: 1970-01-02 01:00:00.123000000 -08:00\n  :history: []\n"}});
  CHECK(found.chosen() == ByStudent{{"007", "pair"}, {"b@example.org", "pair"}});
  CHECK(found.entry("007").group.value().name == "Ann Example, Bo Sample");
  CHECK(utc_minutes(found.semester().stored.submissions.at(0).stamp.time.value(), "") == (24 + 9) * 60);
}

TEST_CASE("Checkouts lose their common prefix, and the kit's own files in them do not count") {
  const Taken found({{"lab-1-ann/.git/HEAD"},
                     {"lab-1-ann/cmake/packages.sh"},
                     {"lab-1-ann/labs/vector_add/vector_add.cu", kit_file("labs/vector_add/vector_add.cu")},
                     {"lab-1-ann/labs/vector_add/yardsticks/copy.cu", sum("ceiling")},
                     {"lab-1-ann/labs/conv/conv_sse2.cpp", kit_file("labs/conv/conv_sse2.cpp")},
                     {"lab-1-ann/mine.cu", sum("a")},
                     {"lab-1-al-b/.git/HEAD"},
                     {"lab-1-al-b/src/vector_add.cu", sum("b")}},
                    {.zipped = GENERATE(true, false)});
  CHECK(found.chosen() == ByStudent{{"ann", "a"}, {"al-b", "b"}});
  CHECK(found.chosen("conv_sse2").empty());
  CHECK(Taken({{"s-1/vector_add.cu", sum("a")}, {"s-2/vector_add.cu", sum("b")}}, {.zipped = false})
            .chosen()
            .contains("s-1"));
}

TEST_CASE("A zipped Visual Studio project gives its kernel, with headers from wherever it keeps them") {
  const std::string project =
      zip_of({{"Lab\\Lab.sln"},
              {"Lab\\Lab\\main.cpp", "int main() { vector_add(0, 0, 0, 0); }"},
              {"Lab\\Lab\\kernel.cu", sum("k", "#include \"..\\Shared\\Util.h\"\n#include \"vector_add.h\"")},
              {"Lab\\Lab\\vector_add.h", "forged"},
              {"Lab\\shared\\util.h", "#include \"deep.h\""},
              {"Lab\\include\\deep.h", "deep"}});
  const Taken found({{"ann/Lab.zip", project}, {"vector_add_bo.zip", project}});
  CHECK(found.chosen() == ByStudent{{"ann", "k"}, {"bo", "k"}});
  const Source source = *found.entry("ann").source;
  CHECK(source.files.size() == 3);
  const std::string included(between(source.files.at(source.main), "\"", "\""));
  CHECK(source.files.at(std::filesystem::path(included).replace_filename("deep.h")) == "deep");
  CHECK_HAS(found.reason_for("main.cpp"), "defines no lab's function");
  for (const Unused& file : found.leaderboard().unused) CHECK(file.harmless);
}

TEST_CASE("A file is found in a tar, 7z or rar file, in a notebook, and under a .txt or .c name") {
  const User maker;
  const auto packed = [&](const std::string& name, const std::string& options) {
    maker.write("lab/vector_add.cu", sum(name));
    // CMake is there wherever the tests are, and makes all of these.
    REQUIRE(maker.shell(words("cmake -E tar " + replace_all(options, "#", name) + " lab")).code == 0);
    return maker.read(name);
  };
  const auto cell = [](const Json& source) { return Json{{"cell_type", "code"}, {"source", source}}; };
  const Json notebook{
      {"cells",
       {cell("%%writefile vector_add.cu\n" + sum("draft")), cell("!nvcc vector_add.cu"),
        cell({"%%writefile vector_add.cu\n", "// second try"}), cell("%%writefile -a vector_add.cu\n" + sum("cell"))}}};
  const Taken found({{"a.tar.gz", packed("a.tar.gz", "czf #")},
                     {"b/lab.tar", packed("b.tar", "cf #")},
                     {"c.7z", packed("c.7z", "cf # --format=7zip")},
                     {"d.tar.xz", packed("d.tar.xz", "cJf #")},
                     {"e.rar", rar_of({{"lab\\vector_add.cu", sum("rar")}})},
                     {"f/Untitled.ipynb", notebook.dump()},
                     {"vector_add_g.cu.txt", sum("txt")},
                     {"h/vector_add.c", sum("c")},
                     {"i/kernel.txt", sum("bare", "__global__ void add() {}")}});
  CHECK(found.chosen() == ByStudent{{"a", "a.tar.gz"},
                                    {"b", "b.tar"},
                                    {"c", "c.7z"},
                                    {"d", "d.tar.xz"},
                                    {"e", "rar"},
                                    {"f", "cell"},
                                    {"g", "txt"},
                                    {"h", "c"},
                                    {"i", "bare"}});
  CHECK(found.header("f", "submission.cu").starts_with("// second try\n"));
}

TEST_CASE("Nothing is guessed when two files, two headers or two labs could be meant") {
  const std::string product = "void matmul(const float* a, const float* b, float* c, int m, int n, int k) {}//m";
  const std::vector<Zipped> files{{"ann/one.cu", sum("1")},
                                  {"ann/two.cu", sum("2")},
                                  {"bo/kernel.cu", product},
                                  {"cy/MatmulTiled/kernel.cu", product},
                                  {"di/vector_add.cu", sum("named")},
                                  {"di/old.cu", sum("old")},
                                  {"ed/vector_add.cu", sum("1")},
                                  {"ed/vector_add (1).cu", sum("2")},
                                  {"fay/vector_add.cu", sum("same")},
                                  {"fay/vector_add (1).cu", replace_all(sum("same"), "\n", "\r\n")},
                                  {"gus/vector_add.cu", sum("1", "#include \"mine.h\"")},
                                  {"gus/new/mine.h", "1"},
                                  {"gus/old/mine.h", "2"}};
  const Taken found(files);
  CHECK(found.chosen() == ByStudent{{"ann", "doubt"},
                                    {"bo", "doubt"},
                                    {"cy", "missing"},
                                    {"di", "named"},
                                    {"ed", "doubt"},
                                    {"fay", "same"},
                                    {"gus", "doubt"}});
  const ByStudent tiled = found.chosen("matmul_tiled");
  CHECK(std::tie(tiled.at("ann"), tiled.at("bo"), tiled.at("cy")) == std::tuple("missing", "doubt", "m"));
  CHECK_HAS(found.reason_for("bo/"), "matmul_naive or matmul_tiled; use --lab");
  CHECK(Taken(files, {.lab = "matmul_naive"}).chosen("matmul_naive")["bo"] == "m");
}

TEST_CASE("A zip's sole folder is a wrapper only if it holds a class") {
  CHECK(Taken({{"all/ann/k.cu", sum("a")}, {"all/vector_add_bo.cu", sum("b")}}).chosen() ==
        ByStudent{{"ann", "a"}, {"bo", "b"}});
  CHECK(Taken({{"ann/src/k.cu", sum("a")}}).chosen() == ByStudent{{"ann", "a"}});
  CHECK(Taken({{"vector_add_bo.cu", sum("b")}}).chosen() == ByStudent{{"bo", "b"}});
}

TEST_CASE("Names in a zip are UTF-8, or in the encoding that is named, and never guessed") {
  const std::vector<Zipped> files{{"Sz\x8Bke/vector_add.cu", sum("852")},
                                  {"Ольга/vector_add.cu", sum("utf8")},
                                  {"__/vector_add.cu", sum("extra"), false, 0, "太郎/vector_add.cu"}};
  const ByStudent all{{"Szőke", "852"}, {"Ольга", "utf8"}, {"太郎", "extra"}};
  CHECK(Taken(files, {.encoding = "cp852"}).chosen() == all);
  CHECK(Taken(files, {.course = "encoding = 'cp852'"}).chosen() == all);
  CHECK_THROWS_AS(Taken(files), InputError);
  CHECK_THROWS_AS(Taken({files[0]}, {.zipped = false}), InputError);
  // No mark hangs on the name of a folder in a student's own zip.
  CHECK(Taken({{"ann.zip", zip_of({files[0]})}}).chosen() == ByStudent{{"ann", "852"}});
}

TEST_CASE("What is unsafe or unreadable in a zip is refused by name and costs no mark, and the rest is taken") {
  std::string nested = zip_of({{"vector_add.cu", sum("deep")}});
  for (int depth = 0; depth < 3; ++depth) nested = zip_of({{"again.zip", nested}});
  const Taken found({{"../up.cu", sum("")},
                     {"/root.cu", sum("")},
                     {"ann/vector_add.cu", sum("a")},
                     {"bo/vector_add.cu", "canary", true},
                     {"cy/bomb.zip", zip_of({{"vector_add.cu", "x", false, 300 << 20}})},
                     {"di/vector_add.cu", sum("lies"), false, 5},
                     {"ed/torn.zip", zip_of({{"vector_add.cu", sum("torn")}}).substr(0, 150)},
                     {"fay/deep.zip", nested},
                     {"gus/p.zip", zip_of({{"../../ann/vector_add.cu", sum("thief")}})},
                     {"hal/cut.rar", std::string("Rar!\x1a\x07\x01\x00", 8)},
                     {"ida/lab.ipynb", "{\"cells\": []}"}});
  for (const auto& [student, file] : found.chosen()) CHECK(file == (student == "ann" ? "a" : "doubt"));
  CHECK(found.chosen().size() == 9);
  for (const char* const file : {"up.cu", "root.cu", "gus/"})
    CHECK(found.reason_for(file) == "its path leaves the folder");
  CHECK(found.reason_for("bo/") == "it is a link");
  CHECK_HAS(found.reason_for("bomb.zip"), "limit of 256 MiB");
  CHECK_HAS(found.reason_for("di/"), "damaged");
  CHECK_HAS(found.reason_for("torn.zip"), "cut short");
  CHECK_HAS(found.reason_for("deep.zip"), "limit of 3 deep");
  CHECK_HAS(found.reason_for("ida/"), "%%writefile");
}

TEST_CASE("No zero is given beside a file that may be the work, whatever its name or kind") {
  ScriptedClass course;
  course.grade({{"driver/test_vector_add.cu", "int main() {}\n//wrong"},
                {"driver/kernel.cu", sum("kernel")},
                {"rival/vector_add.cu", sum("wrong")},
                {"rival/solution.cu", sum("meant")},
                {"backup/vector_add.cu", sum("right")},
                {"backup/old.cu", sum("wrong")},
                {"header/vector_add.cuh", sum("")},
                {"hidden/.vector_add.cu", sum("hidden")},
                {"word/hevc_32.cu", sum("")},
                {"word/vector_add.docx"},
                {"report/vector_add.cu", sum("wrong")},
                {"report/vector_add.pdf"},
                {"vector_add_loose.pdf"},
                {"vector_add_handout.pdf"}},
               {.roster = "id\ndriver\nrival\nbackup\nheader\nhidden\nword\nreport\nloose\nabsent"});
  CHECK(course.chosen() == ByStudent{{"driver", "kernel"},
                                     {"rival", "doubt"},
                                     {"backup", "right"},
                                     {"header", "doubt"},
                                     {"hidden", "hidden"},
                                     {"word", "doubt"},
                                     {"report", "wrong"},
                                     {"loose", "doubt"},
                                     {"absent", "missing"}});
  course.grade({{"rival/vector_add.cu", sum("wrong")}});
  CHECK(course.chosen()["rival"] == "wrong");
}

TEST_CASE("A text entry in Canvas gets no mark, however many there are") {
  ScriptedClass course;
  course.grade(
      {{"quillada_101_9001_vector_add.cu", sum("a")}, {"mossbela_102_text.html"}, {"ventcora_LATE_103_link.html"}});
  CHECK(course.chosen() == ByStudent{{"101", "a"}, {"102", "doubt"}, {"103", "doubt"}});
}
