// For `check --debug`: describes the thread that a finding is about. It needs PTX with debugging information.
#pragma once
#include <functional>
#include <memory>
#include <string_view>

#include "grader/emulator/listener.h"

namespace warplab::emulator {

// One serves one call of a lab's function. It prints at most once.
class Debugger : public Listener {
 public:
  using Print = std::function<void(std::string_view)>;

  Debugger(const Trap& trap, Print print);
  ~Debugger() override;

  // To be called when the call has ended. Only then is it known which write to the output was the last.
  void finish();

  void on_launch(const Launch& launch) override;
  void on_step(const Instruction& instruction, Warp& warp, Lanes lanes) override;
  void on_request(const MemoryRequest& request) override;
  void on_fault(const Fault& fault, const Instruction& instruction, Warp& warp, unsigned lane) override;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace warplab::emulator
