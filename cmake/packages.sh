# shellcheck shell=bash
# The packages that the kit needs on Debian and Ubuntu, and how the launcher gets them.

# Each is `package:proof`. The proof is a program, a folder in share/ or, with a dot in it, a header or a library.
# Of several proofs, one is enough.
compiler_packages=(g++:g++ binutils:objcopy)
build_packages=(
  "${compiler_packages[@]}"
  cmake:cmake
  ninja-build:ninja
  libcli11-dev:CLI/CLI.hpp
  libdw-dev:elfutils/libdwfl.h
  libelf-dev:gelf.h
  libfmt-dev:fmt/core.h
  libkainjow-mustache-dev:kainjow/mustache.hpp
  libseccomp-dev:seccomp.h
  libsodium-dev:sodium.h
  libstb-dev:stb/stb_image.h
  libtomlplusplus-dev:toml++/toml.h
  libutfcpp-dev:utf8.h:utf8cpp/utf8.h
  libzydis-dev:Zydis/Zydis.h
  nlohmann-json3-dev:nlohmann/json.hpp
)
if [[ -d ${root:?}/grader/course ]]; then
  build_packages+=(
    bubblewrap:bwrap
    libarchive-dev:archive.h
    libcctz-dev:cctz/time_zone.h
    libicu-dev:unicode/unistr.h
    libsqlite3-dev:sqlite3.h
    libyaml-cpp-dev:yaml-cpp/yaml.h
    tzdata:zoneinfo/Europe
  )
fi
if [[ -d $root/grader/server ]]; then
  build_packages+=(libmd4c-dev:md4c.h libmd4c-html0-dev:md4c-html.h libmicrohttpd-dev:microhttpd.h)
fi
if [[ ${1:-} == test ]]; then
  build_packages+=(catch2:catch2/catch_session.hpp:catch2/catch.hpp librapidcheck-dev:rapidcheck.h)
fi

cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/warplab
unpacked=$cache/packages
triplet=$HOSTTYPE-linux-gnu
IFS=: read -ra own_prefixes <<<"${CMAKE_PREFIX_PATH:-}"

is_present() {
  local proof prefix folder
  for proof in ${1//:/ }; do
    [[ $proof != *[./]* ]] && command -v "$proof" >/dev/null && return
    for prefix in /usr /usr/local "$unpacked/usr" "${root:?}/third_party" "${own_prefixes[@]}"; do
      for folder in bin include lib lib64 "lib/$triplet" share; do
        [[ -f $prefix/$folder/$proof || ($proof == */* && -d $prefix/$folder/$proof) ]] && return
      done
    done
  done
  return 1
}

use_unpacked_packages() {
  local prefix
  for prefix in "${own_prefixes[@]}" "$unpacked/usr"; do
    [[ -d ${TZDIR:-/usr/share/zoneinfo}/Europe || ! -d $prefix/share/zoneinfo ]] || export TZDIR=$prefix/share/zoneinfo
  done
  [[ -d $unpacked/usr && :${CMAKE_PREFIX_PATH:-}: != *":$unpacked/usr:"* ]] || return 0
  export PATH=$PATH:$unpacked/usr/bin
  export LD_LIBRARY_PATH=$unpacked/usr/lib/$triplet:$unpacked/lib/$triplet:$unpacked/usr/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$unpacked/usr
}

# Packages assume that they lie under /. Point their links and linker scripts at where each file really is.
relocate() {
  local file target word words
  while IFS= read -r -d '' file; do
    target=$(readlink "$file")
    [[ $target == /* ]] || target=$(realpath -ms "$(dirname "${file#"$unpacked"}")/$target")
    if [[ -e $unpacked$target ]]; then ln -sfn "$unpacked$target" "$file"; else ln -sfn "$target" "$file"; fi
  done < <(find "$unpacked" -type l \( -xtype l -o -lname '/*' \) -print0)
  while IFS= read -r -d '' file; do
    read -ra words <<<"$(grep '^GROUP' "$file")"
    for word in "${words[@]}"; do
      [[ $word != /* || -e $word || ! -e $unpacked$word ]] || sed -i "s| $word | \"$unpacked$word\" |" "$file"
    done
  done < <(grep -rlZI --include='lib*.so' --include='lib*.a' '^GROUP' "$unpacked/usr/lib")
}

# An unpacked compiler finds its own files, but must be told of the C library's.
wrap_compilers() {
  local compiler line
  for compiler in "$unpacked"/usr/bin/{gcc,g++}; do
    [[ -L $compiler ]] || continue
    printf -v line '%q ' "$(readlink -f "$compiler")" -idirafter "$unpacked/usr/include/$triplet" \
      -idirafter "$unpacked/usr/include" -B "$unpacked/usr/lib/$triplet"
    rm "$compiler"
    printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$line" >"$compiler"
    chmod +x "$compiler"
  done
}

unpack_packages() {
  local apt=(apt-get -qq -o Debug::NoLocking=1 -o "Dir::State::Lists=$cache/apt/lists" -o "Dir::Cache=$cache/apt") package
  mkdir -p "$cache"/apt/{lists,archives}/partial "$unpacked"
  "${apt[@]}" update 2> >(grep -v '^rm: ' >&2) || true
  "${apt[@]}" install --yes --download-only --no-install-recommends "$@" || return
  for package in "$cache"/apt/archives/*.deb; do dpkg -x "$package" "$unpacked" || return; done
  rm -rf "$cache/apt"
  relocate
  wrap_compilers
  use_unpacked_packages
}

install_packages() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  if ((EUID != 0)); then
    # Ask for a password only where there is someone to type it.
    if ! command -v sudo >/dev/null || ! { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; then
      say "without root rights, they are unpacked into $unpacked"
      unpack_packages "$@"
      return
    fi
    as_root=(sudo "${as_root[@]}")
  fi
  # Our standard input may hold the token for `login`.
  "${as_root[@]}" apt-get -qq update </dev/null || true
  "${as_root[@]}" apt-get -qq install --yes --no-install-recommends "$@" </dev/null >/dev/null
}

install_missing_packages() {
  local entry missing=()
  for entry in "$@"; do
    is_present "${entry#*:}" || missing+=("${entry%%:*}")
  done
  ((${#missing[@]} > 0)) || return 0
  if command -v apt-get >/dev/null; then
    say "installing ${missing[*]}"
    install_packages "${missing[@]}" >&2 && return
  fi
  # CMake knows more places to look in, and names the library if it cannot find one either.
  ((${#own_prefixes[@]} > 0)) ||
    fail "cannot install what Debian calls ${missing[*]}; install that, or set CMAKE_PREFIX_PATH to where it is"
  say "cannot install ${missing[*]}; trying without"
}

# For a package that the kit can do without.
try_to_install() {
  if is_present "${1#*:}" || ! command -v apt-get >/dev/null; then return; fi
  say "installing ${1%%:*}"
  install_packages "${1%%:*}" >&2 || say "going on without ${1%%:*}"
}
