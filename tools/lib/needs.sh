# shellcheck shell=bash
# What the project needs from a machine, and how to tell whether the machine has it.

# The newest CUDA that this machine's driver and GPUs can run. CUDA 13 needs a Turing GPU or later.
cuda_version() {
  local driver oldest
  driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader | head -n 1)
  oldest=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | sort -V | head -n 1)
  if [[ $driver == [0-9]* ]] && ! { at_least "$driver" 580 && at_least "$oldest" 7.5; }; then
    echo 12
  else
    echo 13.0
  fi
} 2>/dev/null

# A program built against a newer C library than this machine's would not start.
sysroot() {
  local glibc
  glibc=$(getconf GNU_LIBC_VERSION)
  echo "sysroot_$(conda_platform)<=${glibc#glibc }"
}

conda_platform() { echo "linux-${HOSTTYPE/x86_64/64}"; }

at_least() { printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

# One need a line: when it is needed | kind | Debian packages | conda-forge packages | its probe.
# A `cxx` need must match the others of its kind, so conda-forge supplies all of them or none.
# `optional` ones are installed where that is easy; the grader builds without them.
# `optional-ci` ones are too heavy for a personal machine; the tests that need them skip without.
NEEDS="
build    | cxx  | libfmt-dev         | fmt=10          | pkg-config --atleast-version=9 fmt
build    | cxx  | nlohmann-json3-dev | nlohmann_json   | has_header nlohmann/json.hpp
build    | cxx  | libcli11-dev       | cli11           | has_header CLI/CLI.hpp
build    | cxx  | libyaml-cpp-dev    | yaml-cpp        | has_header yaml-cpp/yaml.h
build    | cxx  | libssl-dev         | openssl         | has_header openssl/evp.h
build    | cxx  | libseccomp-dev     | libseccomp      | pkg-config --atleast-version=2.4.4 libseccomp
build    | cxx  | libcmark-gfm-dev libcmark-gfm-extensions-dev | cmark-gfm | pkg-config --exists libcmark-gfm
optional | cxx  | libarchive-dev     | libarchive      | has_header archive.h
test     | cxx  | doctest-dev        | doctest         | has_header doctest/doctest.h
build    | cxx  | pkg-config         | pkg-config      | has pkg-config
build    | cxx  | g++                | gxx=13 binutils $(sysroot) | has_compiler
host     | tool | g++                | gxx=13 binutils $(sysroot) | has_host_compiler
meson    | tool | meson              | meson           | has_meson
meson    | tool | ninja-build        | ninja           | has ninja
toolkit  | tool |                    | cuda-version=${CLINIC_CUDA:-$(cuda_version)} cuda-nvrtc-dev cuda-nvcc-impl | has_toolkit
optional-ci | tool | ccache          |                 | has ccache
optional-ci | tool | chromium        |                 | has chromium
optional-ci | tool | clangd          |                 | has clangd
optional-ci | tool | slurm-wlm munge iproute2 |        | has_slurm
optional-ci | tool | unzip              |                 | has unzip
lint     | tool | clang-format-14    | clang-format=14 | clang_tool clang-format
lint     | tool | clang-tidy-14      | clang-tools=14  | clang_tool clang-tidy
lint     | tool | shellcheck         | shellcheck      | has shellcheck
lint     | tool | git                | git             | has git
site     | tool |                    | mdbook=0.5      | has_mdbook
site     | tool | python3            | python          | has python3
python   | tool |                    | ruff            | has ruff
python   | tool | mypy               | mypy            | has mypy
"

has() { command -v "$1"; }

has_slurm() { [[ -x /usr/sbin/slurmctld && -x /usr/sbin/slurmd ]] && has sbatch && has munge && has ip; }

has_meson() { has meson && at_least "$(meson --version)" 1.0.1; }

# CXX and CPPFLAGS may each hold several words.
preprocesses() {
  local compiler
  read -ra compiler <<<"${CXX:-c++} ${CPPFLAGS:-}"
  "${compiler[@]}" -std=c++20 -E -x c++ - <<<"$1"
}

has_compiler() { preprocesses $'#include <span>\n#if _GLIBCXX_RELEASE < 12\n#error\n#endif'; }

has_host_compiler() { at_least "$(g++ -dumpversion)" 11; }

has_header() { preprocesses "#if !__has_include(<$1>)"$'\n#error\n#endif'; }

# The site's scripts name parts of mdBook's pages, which other releases name otherwise.
has_mdbook() { [[ $(mdbook --version) == *" v0.5."* ]]; }

# A toolkit may have been installed in part, with nvcc and no NVRTC.
has_toolkit() {
  local nvcc program header
  nvcc=$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)
  [[ $("$nvcc" --version) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)) || return 1
  for program in "$nvcc" "$(realpath "$nvcc")"; do
    for header in "${program%/bin/*}"/{,targets/*/}include/nvrtc.h; do
      [[ ! -f $header ]] || return 0
    done
  done
  return 1
}

# Prints the command for version 14 of a clang tool. Other versions format and warn differently.
clang_tool() { has "$1-14" || { [[ $("$1" --version) == *"version 14."* ]] && has "$1"; }; }

# needs PURPOSE...: their lines of the table, without the padding. A build needs the toolkit too.
needs() {
  [[ " $* " != *' build '* ]] || set -- "$@" toolkit
  local IFS='|'
  sed -nE "/^($*) /s/ *\| */|/gp" <<<"$NEEDS"
}

# Keeps those of the lines on standard input that this machine lacks.
unmet() {
  local line probe
  while read -r line; do
    read -ra probe <<<"${line##*|}"
    "${probe[@]}" </dev/null &>/dev/null || echo "$line"
  done
}
