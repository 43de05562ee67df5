// The back end of a runner that has the stand-in runtime. A GPU process holds the buffers and the clock.
#include "grader/runner/backend.h"

#include "grader/runner/cuda/errors.h"
#include "grader/runner/stand_in/addresses.h"
#include "grader/runner/stand_in/device_link.h"

namespace warplab {
namespace {

class ForwardingBackend : public Backend {
 public:
  Pointers lay_out(const Request& request, const Arena& /*arena*/) override {
    await_student_work();
    for (const void* const pointer : pointers_) forget_memory(stand_in::Memory::device, pointer);
    pointers_ = request.pointers;
    for (int index = 0; index < request.call.buffer_count(); ++index)
      note_memory(stand_in::Memory::device, pointers_.at(index), request.call.buffer(index).bytes());
    return pointers_;
  }

  Measurement call(const Request& /*request*/, const Arena& /*arena*/, const std::function<void()>& work) override {
    begin_student_call();
    work();
    await_student_work();
    return {};
  }

  void finish() override { await_student_work(); }

  void end_request() override {
    stand_in::tell(orders::EndRequest{});
    stand_in::send_queue();
  }

 private:
  Pointers pointers_{};
};

}  // namespace

std::unique_ptr<Backend> make_backend() { return std::make_unique<ForwardingBackend>(); }

bool is_device_access(const siginfo_t& signal) { return stand_in::is_known_device_memory(signal.si_addr); }

}  // namespace warplab
