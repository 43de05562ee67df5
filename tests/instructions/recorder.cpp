// record_instructions FILE [SECONDS] runs each case on the GPU and writes a recording. It starts none after that time.
// It exits with 1 if any case is missing.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "tests/instructions/real_gpu.h"
#include "tests/instructions/recording.h"

namespace warplab::instructions {
namespace {

// Most of the time goes into the driver's compiler, and a failed kernel spoils its process. So several processes take
// cases in turn, and one that fails is replaced.
constexpr unsigned most_workers = 8;
constexpr unsigned seconds_for_a_case = 10;

// Zeroed memory that the workers share with their parent.
template <class Value>
Value* shared(std::size_t count) {
  void* const pages = mmap(nullptr, count * sizeof(Value), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::runtime_error("out of memory");
  return static_cast<Value*>(pages);
}

struct Progress {
  std::atomic<std::size_t> next;
  std::array<char, 200> gpu;
};

class Recorder {
 public:
  explicit Recorder(std::chrono::seconds limit) : deadline_(std::chrono::steady_clock::now() + limit) {
    for (const Case& test : cases_) starts_.push_back(starts_.back() + test.output_bytes);
    outputs_ = shared<std::uint8_t>(starts_.back());
  }

  Recording record() {
    for (unsigned count = std::clamp(std::thread::hardware_concurrency(), 1U, most_workers); count > 0; --count) {
      start_worker();
    }
    for (int status = 0; wait(&status) > 0;) {
      if (status != 0 && progress_->next < cases_.size()) start_worker();
    }
    if (progress_->next == 0) throw std::runtime_error("no GPU could be opened");
    Recording recording{progress_->gpu.data()};
    for (std::size_t index = 0; index < cases_.size(); ++index) {
      if (done_[index]) {
        recording.by_name[cases_[index].name] = {input_hash_of(cases_[index]),
                                                 Bytes(outputs_ + starts_[index], outputs_ + starts_[index + 1])};
      } else {
        std::fprintf(stderr, "not recorded: %s\n", cases_[index].name.c_str());
      }
    }
    return recording;
  }

  std::size_t case_count() const { return cases_.size(); }

 private:
  void start_worker() {
    if (fork() == 0) _exit(work());
  }

  // Returns 1 if another worker should go on.
  int work() {
    const Case* test = nullptr;
    try {
      const std::string gpu = open_gpu();
      for (std::size_t index = 0; (index = progress_->next++) < cases_.size();) {
        if (std::chrono::steady_clock::now() > deadline_) break;
        if (index == 0) gpu.copy(progress_->gpu.data(), progress_->gpu.size() - 1);
        test = &cases_[index];
        alarm(seconds_for_a_case);
        const Bytes output = run_on_gpu(*test);
        std::copy(output.begin(), output.end(), outputs_ + starts_[index]);
        done_[index] = true;
      }
      return 0;
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "%s: %s\n", test != nullptr ? test->name.c_str() : "at the start", error.what());
      return test != nullptr ? 1 : 0;
    }
  }

  std::chrono::steady_clock::time_point deadline_;
  Cases cases_ = all_cases();
  std::vector<std::size_t> starts_{0};
  Progress* progress_ = shared<Progress>(1);
  bool* done_ = shared<bool>(cases_.size());
  std::uint8_t* outputs_ = nullptr;
};

}  // namespace
}  // namespace warplab::instructions

int main(int argc, char** argv) try {
  using namespace warplab::instructions;
  if (argc != 2 && argc != 3) throw std::runtime_error("usage: record_instructions FILE [SECONDS]");
  Recorder recorder(std::chrono::seconds(argc == 3 ? std::stoi(argv[2]) : 600));
  const Recording recording = recorder.record();
  write_recording(argv[1], recording);
  std::printf("%zu of %zu cases recorded on %s\n", recording.by_name.size(), recorder.case_count(),
              recording.gpu.c_str());
  return recording.by_name.size() == recorder.case_count() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
