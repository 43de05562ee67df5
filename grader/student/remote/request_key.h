// The key by which the server knows a request that it has had before. It is kept on disk until the result has come, so
// that the same command after Ctrl-C or a crash takes up the same attempt.
#pragma once
#include <filesystem>
#include <string>

namespace warplab {

class RequestKey {
 public:
  // `request` is all that makes two requests the same. Takes the key in `folder` that such a one has left, or a new
  // one.
  RequestKey(const std::filesystem::path& folder, const std::string& request);

  const std::string& text() const { return text_; }
  bool from_earlier_run() const { return from_earlier_run_; }
  // False where nothing can be written.
  bool on_disk() const;

  void renew();
  void forget() const;

 private:
  std::filesystem::path file_;
  std::string text_;
  bool from_earlier_run_ = false;
};

}  // namespace warplab
