#include "grader/runner/emulated/findings.h"

#include <sys/socket.h>

#include <cerrno>
#include <cstdio>
#include <set>

#include "grader/runner/emulated/errors.h"

namespace warplab::emulated {
namespace {

constexpr std::size_t most_held_bytes = std::size_t{64} * 1024;

struct Sent {
  std::set<std::string> known;
  Trap trap;
  bool whole_program = false;
};

struct HeldText {
  std::string text;
  Site site;
};

std::string key_of(const Fault& fault) {
  std::string key{static_cast<char>(fault.kind), static_cast<char>(fault.warning)};
  for (const Site* site : {&fault.site, &fault.other})
    key.append(orders::bytes_of(site->addresses)).append(site->location.view());
  return key;
}

}  // namespace

void offer_to_debugger(const Fault& fault) {
  const Trap& trap = the<Sent>().trap;
  if (trap.at == Trap::At::fault && trap.kind == fault.kind) stop_for_debugger();
}

void offer_launch_to_debugger() {
  if (the<Sent>().trap.at == Trap::At::entry) stop_for_debugger();
}

void report(const Fault& fault) {
  if (!the<Sent>().known.insert(key_of(fault)).second) return;
  offer_to_debugger(fault);
  std::fflush(stdout);
  report_fault(fault);
  char shown = 0;
  while (the<Sent>().whole_program && recv(socket_descriptor, &shown, 1, 0) < 0 && errno == EINTR) {
  }
}

void begin_findings(const Trap& trap) { the<Sent>() = {.known = {}, .trap = trap}; }

void begin_findings_of_whole_program() { the<Sent>().whole_program = true; }

void fail(Fault fault) {
  if (fault.site.location.view().empty() && fault.site.addresses[0] == 0) fault.site.addresses = here().addresses;
  offer_to_debugger(fault);
  prepare_to_end();
  if (fault.kind != Kind::unsupported) report_fatal_fault(fault);
  fault.warning = 1;
  send_reply({Status::unsupported, fault});
  end_runner();
}

void fail(Kind kind, const std::string& message, std::string_view hint) { fail({kind, {message}, hint, call_site()}); }

void cannot_run(std::string_view construct) {
  prepare_to_end();
  report_unsupported(construct, is_attempting() ? call_site() : here());
}

void print_later(std::string_view text) {
  auto& held = the<HeldText>();
  if (held.text.empty() && is_attempting()) held.site = call_site();
  held.text += text;
  if (held.text.size() > most_held_bytes) print_held_text();
}

void print_held_text() {
  std::string& text = the<HeldText>().text;
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stdout);
  text.clear();
}

const Site* site_of_held_text() { return the<HeldText>().text.empty() ? nullptr : &the<HeldText>().site; }

void prepare_to_end() {
  print_held_text();
  std::fflush(stdout);
  // A call that has failed, such as an allocation, may well be the cause.
  if (the<Sent>().whole_program) report_unnoticed_error();
}

}  // namespace warplab::emulated
