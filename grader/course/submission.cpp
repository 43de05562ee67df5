#include "grader/course/submission.h"

#include "common/text.h"

namespace warplab {

std::string Submission::sender_text() const {
  std::string text;
  for (const Sender& sender : senders)
    text += join({sender.identity.system, sender.identity.id, sender.identity.name, sender.identity.email, ""}, "\n");
  return text;
}

std::string fingerprint_of(const Submission& submission) {
  return join({std::to_string(static_cast<int>(submission.form)), submission.sender_text(), submission.lab,
               submission.file, submission.sha256,
               submission.kept      ? "kept"
               : submission.receipt ? "receipt"
                                    : ""},
              std::string_view("\0", 1));
}

}  // namespace warplab
