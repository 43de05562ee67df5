// The engine by itself, on the kernels of tests/kernels.
#include <cstring>
#include <sstream>

#include "common/files.h"
#include "grader/base/process.h"
#include "grader/compile/emulated/command_lines.h"
#include "grader/compile/emulated/respelling.h"
#include "grader/compile/steps.h"
#include "grader/emulator/device.h"
#include "grader/emulator/ptx/parser.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

struct Probed {
  std::vector<Fault> faults;
  std::string printed;
};

std::string ptx_of(const std::filesystem::path& source) {
  const Scratch folder;
  Testbed testbed = this_machine(Probe::cpu_and_gpu);
  testbed.machine.gpu.reset();
  const CudaFile file{source, folder.path(), {"-O3", "-I" + (installation().root / "common").string()}, "sm_80"};
  const Compilation compilation = emulated_compilation(testbed, file, EmulatedFor::checking);
  Words line = compilation.commands.front();
  const Source text{source, source, {{source, read_file(source)}}};
  if (testbed.machine.clang) line = line + respelling_flags(text, "", folder.path());
  const Completed compiled = run_to_end({line}, {});
  INFO(compiled.output);
  REQUIRE(compiled.succeeded());
  return read_file(compilation.ptx);
}

Probed run_probe(const std::string& ptx, const std::string& name, std::uint32_t blocks, std::uint32_t threads) {
  Probed probed;
  emulator::Device device({ptx}, {"/include/", "/common/", "probe.h"},
                          {[&](const Fault& fault) { probed.faults.push_back(fault); },
                           [&](std::string_view text) { probed.printed += text; }});
  emulator::Region& buffer = *device.memory().allocate(256, emulator::Region::Is::global, "p");
  std::memset(buffer.data, 0, buffer.bytes);
  buffer.written = {};
  device.begin_call({{20'000'000}});
  emulator::Work work{emulator::Work::Is::kernel};
  REQUIRE(device.kernel(name) != nullptr);
  const std::string_view arguments(reinterpret_cast<const char*>(&buffer.address), sizeof buffer.address);
  try {
    device.launch({device.kernel(name), {blocks, 1, 1}, {threads, 1, 1}, 0, arguments}, work, {});
  } catch (const emulator::FatalFault& fatal) {
    probed.faults.push_back(fatal.fault);
  }
  return probed;
}

void check_finding(const Fault& fault, const std::string& kind, const std::vector<std::string_view>& lines) {
  CHECK(name_of(fault.kind) == kind);
  CHECK_HAS(fault.site.remark.view(), "thread (");
  if (kind == "race") CHECK(!fault.other.location.view().empty());
  for (const Site& site : {fault.site, fault.other.location.view().empty() ? fault.site : fault.other}) {
    const std::string_view location = site.location.view();
    const std::size_t line = leading_number(location.substr(location.rfind(':') + 1));
    CHECK_HAS(line > 0 && line <= lines.size() ? lines[line - 1] : "no line", "// <--");
  }
}

void check_probes(const char* compiler) {
  setenv("WARPLAB_CUDA_COMPILER", compiler, 1);
  const std::string file = GENERATE("memory.cu", "races.cu", "control.cu");
  const std::string ptx = ptx_of(installation().root / "tests/kernels" / file);
  unsetenv("WARPLAB_CUDA_COMPILER");
  const std::string text = kit_file("tests/kernels/" + file);
  const std::vector<std::string_view> lines = split(text, '\n');
  int count = 0;
  for (std::size_t index = 1; index < lines.size(); ++index) {
    if (!lines[index].starts_with("PROBE(")) continue;
    const std::string name(between(lines[index], "(", ")"));
    const std::vector<std::string> expected = words(lines[index - 1]);
    const Probed probed = run_probe(ptx, name, leading_number(expected.at(2)), leading_number(expected.at(3)));
    INFO(name << ": " << (probed.faults.empty() ? "no finding" : probed.faults[0].message.view()));
    CHECK(probed.faults.empty() == (expected[1] == "nothing"));
    if (!probed.faults.empty()) check_finding(probed.faults[0], expected[1], lines);
    if (name == "prints") CHECK(probed.printed == "-4| 2.50|text|x|10000000000|%|7  |\n");
    ++count;
  }
  CHECK(count > 10);
}

}  // namespace

TEST_CASE("Each small kernel from nvcc gets the finding and the lines that its comment gives") {
  SKIP_IF_ANY(lack_of_nvcc());
  check_probes("nvcc");
}

TEST_CASE("Each small kernel from clang gets the finding and the lines that its comment gives") {
  SKIP_IF_ANY(lack_of_clang());
  check_probes("clang");
}

TEST_CASE("Names in braces hide those outside, also when a label comes after its use") {
  const emulator::Module module = emulator::parse_ptx(
      ".entry k() { .reg .b32 %r<2>; { .reg .pred %r1; @%r1 bra end; end: } { bra end; end: } mov.b32 %r1, -1; }");
  const emulator::Function& kernel = module.functions.at("k");
  REQUIRE(kernel.statements.size() == 3);
  CHECK(kernel.registers.at(kernel.statements[0].guard->name) == emulator::types::pred);
  CHECK(kernel.labels.at(kernel.statements[0].operands[0].name) == 1);
  CHECK(kernel.labels.at(kernel.statements[1].operands[0].name) == 2);
  CHECK(kernel.registers.at(kernel.statements[2].operands[0].name) == emulator::types::b32);
  CHECK(kernel.statements[2].operands[1].value == UINT64_MAX);
}

TEST_CASE("PTX that is cut off or nested without end is refused") {
  const std::string text = GENERATE(as<std::string>(), ".entry k() { ret;", ".global .b8 a[", "ret;",
                                    ".global .b8 a[1] = {1, 2};", ".entry k() " + std::string(100000, '{'));
  CHECK_THROWS_AS(emulator::parse_ptx(text), emulator::SyntaxError);
}
