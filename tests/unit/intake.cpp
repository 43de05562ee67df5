#include "grader/intake/gradebook.h"
#include "grader/intake/submissions.h"
#include "grader/kit/labs.h"
#include "tests/support/archive.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

using Table = std::map<std::string, std::string>;

// Each file's last line tells it from the others.
std::string sum(const std::string& tag, const std::string& before = "") {
  return before + "\nvoid vector_add(const int* a, const int* b, int* c, int n) {}\n//" + tag;
}

Submissions take(const std::vector<Zipped>& files, bool zipped = true, const std::string& roster = "",
                 const std::string& lab = "") {
  const User user;
  if (zipped) user.write("in.zip", zip_of(files));
  for (const Zipped& file : zipped ? std::vector<Zipped>{} : files) user.write("in/" + file.name, file.bytes);
  user.write("roster.csv", roster);
  static const std::vector<Lab> labs = load_labs();
  return find_submissions(user.path(zipped ? "in.zip" : "in"), labs, lab.empty() ? nullptr : &find_lab(labs, lab),
                          roster.empty() ? Roster() : read_gradebook(user.path("roster.csv")).roster);
}

Table chosen(const Submissions& submissions, const std::string& lab = "vector_add") {
  Table found;
  for (const Student& student : submissions.students) {
    const auto handin = student.handins.find(lab);
    std::string& tag = found[student.key] = handin == student.handins.end() ? "missing" : "doubt";
    if (handin != student.handins.end() && handin->second.source) {
      const std::string& text = handin->second.source->files.at(handin->second.source->main);
      tag = text.substr(text.rfind("//") + 2);
    }
  }
  return found;
}

std::string reason_for(const Submissions& submissions, const std::string& part) {
  for (const Unused& file : submissions.unused) {
    if (contains(file.file, part)) return file.reason;
  }
  return "not listed";
}

const Handin& handin_of(const Submissions& submissions, std::size_t student = 0) {
  return submissions.students.at(student).handins.at("vector_add");
}

}  // namespace

TEST_CASE("Canvas's files go by user id, and a resubmission replaces file and header") {
  const Submissions found = take({{"examplea_11_100_vector_add.cu", sum("old")},
                                  {"examplea_11_205_vector_add-1.cu", sum("new", "#include \"helper.h\"")},
                                  {"examplea_11_101_helper.h", "old"},
                                  {"examplea_11_206_helper-1.h", "new"},
                                  {"sampleb_LATE_12_300_my_1_2_kernel.cu", sum("b")},
                                  {"LATE_anon_13_400_project-2.zip", zip_of({{"p/kernel.cu", sum("c")}})}},
                                 GENERATE(true, false));
  CHECK(chosen(found) == Table{{"11", "new"}, {"12", "b"}, {"13", "c"}});
  CHECK(handin_of(found).source->files.at("helper.h") == "new");
  CHECK(handin_of(found, 0).stamp.late == false);
  CHECK(handin_of(found, 1).stamp.late == true);
  CHECK(handin_of(found, 2).stamp.late == true);
  CHECK(reason_for(found, "_100_") == "a later attempt replaces it");
  CHECK(reason_for(found, "_101_") == "no graded file includes it");
}

TEST_CASE("Moodle's three layouts are read within a wrapper, and namesakes stay apart") {
  const Submissions found = take({{"Course/Pe\u0301lda E\u0301va_5_assignsubmission_file/vector_add.cu", sum("a")},
                                  {"Course/例 太郎_6_assignsubmission_file_/kernel.cu", sum("b")},
                                  {"Course/Jo Sample_7_assignsubmission_file_vector_add.cu", sum("c")},
                                  {"Course/Jo Sample_8_assignsubmission_file/Vector Add (1).CU", sum("d")},
                                  {"Course/Al Text_9_assignsubmission_onlinetext/onlinetext.html"},
                                  {"__MACOSX/Course/._x.cu"},
                                  {"Course/.DS_Store"}},
                                 GENERATE(true, false));
  CHECK(chosen(found) == Table{{"Példa Éva", "a"},
                               {"例 太郎", "b"},
                               {"Jo Sample (7)", "c"},
                               {"Jo Sample (8)", "d"},
                               {"Al Text", "missing"}});
  CHECK(found.unused.size() == 1);
}

TEST_CASE("Blackboard's latest attempt is taken, with the name from its receipt") {
  const Submissions found =
      take({{"Lab_1_a_b_attempt_2031-03-04-21-07-00_vector_add.cu", sum("old")},
            {"Lab_1_a_b_attempt_2031-03-04-21-07-30_other.cu", sum("new")},
            {"Lab_1_a_b_attempt_2031-03-04-21-07-30.txt", "Name: Ann (Nan) Example (a_b)\r\nAssignment: Lab 1"},
            {"Lab_1_c_b_attempt_2031-03-01-10-00-00_vector_add.cu", sum("c")}});
  CHECK(chosen(found) == Table{{"a_b", "new"}, {"c_b", "c"}});
  CHECK(found.students[0].name == "Ann (Nan) Example");
}

TEST_CASE("Brightspace's latest attempt is found across noon and the months") {
  const Submissions found = take({{"index.html"},
                                  {"1-9 - Ann Example - Mar 4, 2031 1159 AM/vector_add.cu", sum("old")},
                                  {"1-9 - Ann Example - Mar 4, 2031 107 PM/vector_add.cu", sum("new")},
                                  {"2-9 - Bo Sample-Case - Mar 31, 2031 907 PM - vector_add.cu", sum("old")},
                                  {"2-9 - Bo Sample-Case - Apr 1, 2031 1205 AM - vector_add.cu", sum("new")}});
  CHECK(chosen(found) == Table{{"Ann Example", "new"}, {"Bo Sample-Case", "new"}});
  CHECK(reason_for(found, "index") == "not listed");
}

TEST_CASE("No choice of a file's name passes it off as another student's") {
  const std::string late = "_attempt_2031-03-09-10-00-00_";
  CHECK(chosen(take({{"ann_1_10_k.cu", sum("a")}, {"mal_2_20_x_1" + late + "k.cu", sum("m")}})) ==
        Table{{"1", "a"}, {"2", "m"}});
  CHECK(chosen(take({{"L_ann" + late + "k.cu", sum("a")}, {"L_mal" + late + "ann" + late + "k.cu", sum("m")}})) ==
        Table{{"ann", "a"}, {"mal", "m"}});
  CHECK(chosen(take({{"Ann_1_assignsubmission_file_k.cu", sum("a")},
                     {"Mal_2_assignsubmission_file_x_1_assignsubmission_file_k.cu", sum("m")}})) ==
        Table{{"Ann", "a"}, {"Mal", "m"}});
}

TEST_CASE("A Gradescope submission belongs to each of its submitters") {
  const Submissions found =
      take({{"export/submission_7/vector_add.cu", sum("pair")},
            {"export/submission_metadata.yml",
             "submission_7:\n  :submitters:\n  - :name: Ann Example\n    :sid: '007'\n    :email: a@example.org\n"
             "  - :name: Bo Sample\n    :sid:\n    :email: b@example.org\n"
             "  :created_at: 1970-01-02 01:00:00.123000000 -08:00\n  :history: []\n"}});
  CHECK(chosen(found) == Table{{"007", "pair"}, {"b@example.org", "pair"}});
  CHECK(utc_minutes(handin_of(found).stamp.time.value(), "") == (24 + 9) * 60);
}

TEST_CASE("Checkouts lose their common prefix, and the kit's own files in them do not count") {
  const Submissions found =
      take({{"lab-1-ann/.git/HEAD"},
            {"lab-1-ann/cmake/packages.sh"},
            {"lab-1-ann/labs/vector_add/vector_add.cu", kit_file("labs/vector_add/vector_add.cu")},
            {"lab-1-ann/labs/vector_add/yardsticks/copy.cu", sum("ceiling")},
            {"lab-1-ann/labs/conv/conv_sse2.cpp", kit_file("labs/conv/conv_sse2.cpp")},
            {"lab-1-ann/mine.cu", sum("a")},
            {"lab-1-al-b/.git/HEAD"},
            {"lab-1-al-b/src/vector_add.cu", sum("b")}},
           GENERATE(true, false));
  CHECK(chosen(found) == Table{{"ann", "a"}, {"al-b", "b"}});
  CHECK(chosen(found, "conv_sse2")["ann"] == "missing");
  CHECK(chosen(take({{"s-1/vector_add.cu", sum("a")}, {"s-2/vector_add.cu", sum("b")}}, false)).contains("s-1"));
}

TEST_CASE("A zipped Visual Studio project gives its kernel, with headers from wherever it keeps them") {
  const std::string project =
      zip_of({{"Lab\\Lab.sln"},
              {"Lab\\Lab\\main.cpp", "int main() { vector_add(0, 0, 0, 0); }"},
              {"Lab\\Lab\\kernel.cu", sum("k", "#include \"..\\Shared\\Util.h\"\n#include \"vector_add.h\"")},
              {"Lab\\Lab\\vector_add.h", "forged"},
              {"Lab\\shared\\util.h", "#include \"deep.h\""},
              {"Lab\\include\\deep.h", "deep"}});
  const Submissions found = take({{"ann/Lab.zip", project}, {"vector_add_bo.zip", project}});
  CHECK(chosen(found) == Table{{"ann", "k"}, {"bo", "k"}});
  const Source& source = *handin_of(found).source;
  CHECK(source.files.size() == 3);
  const std::string included(between(source.files.at(source.main), "\"", "\""));
  CHECK(source.files.at(std::filesystem::path(included).replace_filename("deep.h")) == "deep");
  CHECK_HAS(reason_for(found, "main.cpp"), "defines no lab's function");
}

TEST_CASE("Nothing is guessed when two files or two labs could be meant") {
  const std::string product = "void matmul(const float* a, const float* b, float* c, int m, int n, int k) {}//m";
  const std::vector<Zipped> files{{"ann/one.cu", sum("1")},           {"ann/two.cu", sum("2")},
                                  {"bo/kernel.cu", product},          {"cy/MatmulTiled/kernel.cu", product},
                                  {"di/vector_add.cu", sum("named")}, {"di/old.cu", sum("old")}};
  const Submissions found = take(files);
  CHECK(chosen(found) == Table{{"ann", "doubt"}, {"bo", "missing"}, {"cy", "missing"}, {"di", "named"}});
  CHECK(chosen(found, "matmul_tiled") == Table{{"ann", "missing"}, {"bo", "doubt"}, {"cy", "m"}, {"di", "missing"}});
  CHECK_HAS(reason_for(found, "bo/"), "matmul_naive or matmul_tiled; use --lab");
  CHECK(chosen(take(files, true, "", "matmul_naive"), "matmul_naive")["bo"] == "m");
}

TEST_CASE("A zip's sole folder is a wrapper only if it holds a class") {
  CHECK(chosen(take({{"all/ann/k.cu", sum("a")}, {"all/vector_add_bo.cu", sum("b")}})) ==
        Table{{"ann", "a"}, {"bo", "b"}});
  CHECK(chosen(take({{"ann/src/k.cu", sum("a")}})) == Table{{"ann", "a"}});
  CHECK(chosen(take({{"vector_add_bo.cu", sum("b")}})) == Table{{"bo", "b"}});
}

TEST_CASE("Names in a zip are read in each of their encodings") {
  const Submissions found = take({{"Ren\x82/vector_add.cu", sum("437")},
                                  {"Ольга/vector_add.cu", sum("utf8")},
                                  {"__/vector_add.cu", sum("extra"), false, 0, "太郎/vector_add.cu"}});
  CHECK(chosen(found) == Table{{"René", "437"}, {"Ольга", "utf8"}, {"太郎", "extra"}});
}

TEST_CASE("What is unsafe in a zip is refused by name, and the rest is taken") {
  std::string nested = zip_of({{"vector_add.cu", sum("deep")}});
  for (int depth = 0; depth < 3; ++depth) nested = zip_of({{"again.zip", nested}});
  const Submissions found = take({{"../up.cu", sum("")},
                                  {"/root.cu", sum("")},
                                  {"ann/vector_add.cu", sum("a")},
                                  {"bo/vector_add.cu", "/etc/passwd", true},
                                  {"cy/bomb.zip", zip_of({{"vector_add.cu", "x", false, 300 << 20}})},
                                  {"di/vector_add.cu", sum("lies"), false, 5},
                                  {"ed/torn.zip", "PK"},
                                  {"fay/deep.zip", nested},
                                  {"gus/p.zip", zip_of({{"../../ann/vector_add.cu", sum("thief")}})}});
  CHECK(chosen(found) == Table{{"ann", "a"},
                               {"bo", "missing"},
                               {"cy", "missing"},
                               {"di", "missing"},
                               {"ed", "missing"},
                               {"fay", "missing"},
                               {"gus", "missing"}});
  for (const char* const file : {"up.cu", "root.cu", "gus/"})
    CHECK(reason_for(found, file) == "its path leaves the folder");
  CHECK(reason_for(found, "bo/") == "it is a link");
  CHECK_HAS(reason_for(found, "bomb.zip"), "limit of 256 MiB");
  CHECK_HAS(reason_for(found, "di/"), "damaged");
  CHECK_HAS(reason_for(found, "torn.zip"), "not a zip file");
  CHECK_HAS(reason_for(found, "deep.zip"), "limit of 3 deep");
}

TEST_CASE("A roster gives the keys, adds the absent, and never merges namesakes") {
  const std::string roster =
      "id;name;email;aliases\nA1;Példa, Éva;eva@example.org;\nB2;Bo Sample;;bo-codes|bs\nC3;Cy Twin;;\nD4;Di "
      "Twin;;\nE5;Ed Absent;;\n";
  const Submissions found = take({{"cuda_main_PELDA.cu", sum("a")},
                                  {"lab1-bo-codes/vector_add.cu", sum("b")},
                                  {"cuda_main_TWIN.cu", sum("twin")},
                                  {"stranger/vector_add.cu", sum("s")}},
                                 true, roster, "vector_add");
  CHECK(chosen(found) == Table{{"A1", "a"},
                               {"B2", "b"},
                               {"C3", "doubt"},
                               {"D4", "doubt"},
                               {"E5", "missing"},
                               {"TWIN", "twin"},
                               {"stranger", "s"}});
  CHECK_HAS(join(found.notes, "\n"), "TWIN could be C3 or D4");
  CHECK_HAS(join(found.notes, "\n"), "stranger is not on the roster");

  const Submissions namesakes = take({{"Bo Sample_1_assignsubmission_file/vector_add.cu", sum("1")},
                                      {"Bo Sample_2_assignsubmission_file/vector_add.cu", sum("2")}},
                                     true, "id,name\nB2,Bo Sample");
  CHECK(chosen(namesakes) == Table{{"B2", "doubt"}, {"Bo Sample (1)", "1"}, {"Bo Sample (2)", "2"}});
}

TEST_CASE("Another assignment's Moodle worksheet matches by name, and lends no times") {
  const std::string worksheet =
      "Identifier,Full name,Email address,Grade,Last modified (submission)\n"
      "Participant 1,Bo Sample,b@example.org,,\"Tuesday, 4 March 2031, 9:07 PM\"\nParticipant 2,Ann "
      "Example,a@example.org,,-\n";
  const Submissions found = take({{"Ann Example_1_assignsubmission_file/vector_add.cu", sum("a")},
                                  {"Bo Sample_3_assignsubmission_file/vector_add.cu", sum("b")}},
                                 true, worksheet);
  CHECK(chosen(found) == Table{{"a@example.org", "a"}, {"b@example.org", "b"}});
  CHECK(!handin_of(found, 1).stamp.time);
  const Submissions renamed = take({{"Bo Married_1_assignsubmission_file/vector_add.cu", sum("b")}}, true, worksheet);
  CHECK(chosen(renamed) == Table{{"a@example.org", "missing"}, {"b@example.org", "doubt"}, {"Bo Married", "b"}});
}

TEST_CASE("A time is read however it is written") {
  // By `date -ud '2031-03-04 21:07' +%s`.
  for (const char* const text :
       {"2031-03-04T21:07:59Z", "2031-03-04-21-07-00", "2031-03-04 22:07 +01:00", "Mar 4, 2031 907 PM",
        "Tuesday, 4 March 2031, 9:07 PM", "Dienstag, 4. März 2031, 21:07", "2031. március 4., kedd, 21:07",
        "martes, 4 de marzo de 2031, 21:07"}) {
    INFO(text);
    CHECK(utc_minutes(parse_moment(text).value(), "UTC") == 1930424820 / 60);
  }
  for (const char* const text : {"-", "2031-02-30", "4/3/31 21:07", "2031-03-04 25:00"}) CHECK(!parse_moment(text));
  const Moment summer = parse_moment("2031-07-01 12:00").value();
  CHECK(summer.minutes - utc_minutes(summer, "Europe/Budapest") == 120);
}
