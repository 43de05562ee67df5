// What keeps the server from its work. The instructor's page shows them, and the log has each once.
#pragma once
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::server {

class Problems {
 public:
  enum class With { course, roster, disk, workers, publishing, pages, final_timing, requests, starter };

  explicit Problems(std::function<void(std::string_view)> log) : log_(std::move(log)) {}

  void note(With what, const std::string& text) {
    const std::lock_guard lock(mutex_);
    if (texts_[what] != text) log_(text);
    texts_[what] = text;
  }

  void clear(With what) {
    const std::lock_guard lock(mutex_);
    texts_.erase(what);
  }

  std::vector<std::string> texts() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> all;
    all.reserve(texts_.size());
    for (const auto& [what, text] : texts_) all.push_back(text);
    return all;
  }

 private:
  std::function<void(std::string_view)> log_;
  mutable std::mutex mutex_;
  std::map<With, std::string> texts_;
};

}  // namespace warplab::server
