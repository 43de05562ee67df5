#include "grader/machine/mounts.h"

#include <cstdlib>
#include <set>

#include "common/text.h"
#include "grader/config/installation.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

using As = Mount::As;

fs::path real_path(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

// Only these parts are shown, since the prefix may be someone's home.
void add_prefix(std::vector<Mount>& mounts, const fs::path& prefix) {
  for (const std::string& part : words("bin lib lib64 libexec include nvvm targets extras compute-sanitizer")) {
    mounts.push_back({prefix / part});
  }
}

// Under the name that was given and under the real one, since programs use both.
std::set<std::pair<fs::path, As>> by_every_name(const std::vector<Mount>& wanted) {
  std::set<std::pair<fs::path, As>> mounts;
  for (const auto& [path, as] : wanted) {
    if (as == As::hidden) continue;
    const fs::path real = as == As::scratch ? path : real_path(path);
    if (!path.is_absolute() || real.empty()) continue;
    const fs::path normal = (path / "").lexically_normal().parent_path();
    for (const fs::path& name : {normal, as == As::scratch ? normal : real}) {
      mounts.insert({name, as});
      for (const Mount& secret : wanted) {
        if (secret.as != As::hidden || as != As::readable || !lies_in(secret.path, real)) continue;
        mounts.insert({secret.path == real ? name : name / secret.path.lexically_relative(real), As::hidden});
      }
    }
  }
  return mounts;
}

}  // namespace

std::vector<Mount> system_mounts(const Installation& installation) {
  std::vector<Mount> mounts;
  for (const std::string& path : words("/usr /bin /lib /lib64 /etc/ld.so.cache /etc/alternatives /etc/nvcc.profile")) {
    mounts.push_back({path});
  }
  for (const fs::path tool : {installation.compiler, installation.nvcc, find_clang().value_or("").string()}) {
    for (const fs::path& name : {tool, real_path(tool)}) add_prefix(mounts, name.parent_path().parent_path());
  }
  if (installation.has_toolkit()) add_prefix(mounts, installation.nvcc_folder.parent_path());
  for (const std::string& prefix : installation.prefixes) add_prefix(mounts, prefix);
  for (const char* const variable : {"LD_LIBRARY_PATH", "LIBRARY_PATH"}) {
    const char* const folders = std::getenv(variable);
    for (const std::string_view folder : split(folders == nullptr ? "" : folders, ':')) mounts.push_back({folder});
  }
  return mounts;
}

std::vector<Mount> program_mounts(const Installation& installation, const std::string& name) {
  const fs::path& programs = installation.programs;
  return {{programs / name}, {programs / "ld.so"}, {programs.parent_path() / "bundle"}};
}

std::vector<Mount> gpu_mounts() {
  std::vector<Mount> mounts{{"/sys"}, {"/dev/dxg", As::device}};  // the second is WSL's
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev")) {
    if (entry.path().filename().string().starts_with("nvidia")) mounts.push_back({entry.path(), As::device});
  }
  return mounts;
}

std::vector<std::string> mount_options(const std::vector<Mount>& wanted, std::optional<std::size_t> scratch_bytes) {
  std::vector<std::string> options;
  std::vector<std::string> last;
  std::vector<Mount> enclosing;
  // In this order a folder comes just before all that it holds.
  for (const auto& [path, as] : by_every_name(wanted)) {
    while (!enclosing.empty() && !lies_in(path, enclosing.back().path)) enclosing.pop_back();
    if (!enclosing.empty() && enclosing.back().as == as) continue;
    enclosing.push_back({path, as});
    if (as == As::scratch && scratch_bytes) options.insert(options.end(), {"--size", std::to_string(*scratch_bytes)});
    if (as == As::scratch || as == As::hidden) {
      options.insert(options.end(), {"--tmpfs", path});
    } else {
      const char* const bind = as == As::readable ? "--ro-bind" : as == As::device ? "--dev-bind" : "--bind";
      options.insert(options.end(), {bind, path, path});
    }
    if (as == As::hidden) last.insert(last.end(), {"--remount-ro", path});
  }
  options.insert(options.end(), last.begin(), last.end());
  return options;
}

}  // namespace warplab
