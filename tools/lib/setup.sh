# shellcheck shell=bash
# Installs what is missing and configures a build folder. Source it in the checkout's top folder.

if [[ $(uname -s) != Linux ]]; then
  echo "Kernel Clinic runs on Linux. docs/install.md says what to do on Windows and macOS." >&2
  exit 2
fi

source tools/lib/needs.sh
source tools/lib/program.sh

# conda-forge's compiler and pkg-config do not work from a path with spaces or the like in it.
# A packaged program looks in the first and the last of these, so its workbooks share one toolchain.
if [[ -n ${CLINIC_TOOLCHAIN:-} ]]; then
  TOOLCHAIN=$(realpath --canonicalize-missing "$CLINIC_TOOLCHAIN")
elif [[ ! -f $PACKAGED ]] && LC_ALL=C grep -qx '[[:alnum:]/._+-]*' <<<"$PWD"; then
  TOOLCHAIN=$PWD/.toolchain
else
  TOOLCHAIN=${XDG_DATA_HOME:-$HOME/.local/share}/kernel-clinic/toolchain
fi
readonly TOOLCHAIN
readonly MICROMAMBA_RELEASES=https://github.com/mamba-org/micromamba-releases/releases

say() { printf '\n==> %s\n' "$*"; }

fail() {
  printf '%s: %s\n' "$0" "$*" >&2
  exit 2
}

# column N: that column of the needs on standard input, as words on one line.
column() { cut -d'|' -f"$1" | xargs; }

use_toolchain() {
  [[ $PATH == "$TOOLCHAIN/env/bin:"* ]] || export PATH=$TOOLCHAIN/env/bin:$PATH
  [[ ! -x $TOOLCHAIN/env/bin/g++ ]] || export CXX=$TOOLCHAIN/env/bin/g++
  hash -r
}

as_root() { if ((EUID == 0)); then "$@"; else sudo --non-interactive "$@"; fi; }

# Debian 12 and Ubuntu 24.04 are the first whose g++, Meson and fmt are new enough.
can_use_apt() {
  local ID='' VERSION_ID=''
  eval "$(grep -sE '^(ID|VERSION_ID)=' /etc/os-release)"
  case $ID in
    debian) at_least "${VERSION_ID:-99}" 12 ;;
    ubuntu) at_least "$VERSION_ID" 24.04 ;;
    *) false ;;
  esac && as_root true 2>/dev/null
}

apt_install() {
  say "Installing with apt-get: $*"
  as_root apt-get update -qq || true # One broken source need not stop us.
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

# A bare container can download nothing over HTTPS, but its apt-get works however old it is.
apt_install_if_possible() {
  if has apt-get >/dev/null && as_root true 2>/dev/null; then apt_install "$@"; fi
}

download() {
  has curl >/dev/null || has wget >/dev/null || apt_install_if_possible curl
  if has curl >/dev/null; then curl -fsSL -o "$2" "$1"; else has wget >/dev/null && wget -q -O "$2" "$1"; fi
}

# Sets `conda` to a program that makes conda environments.
find_conda() {
  local own=$TOOLCHAIN/micromamba url
  conda=$(command -v micromamba "$own" mamba conda | head -n 1) || true
  [[ -z $conda ]] || return 0
  url=$MICROMAMBA_RELEASES/latest/download/micromamba-$(conda_platform)
  say "Downloading micromamba into $TOOLCHAIN from $url"
  download "$url" "$own.part" ||
    fail "could not download micromamba with curl or wget. Put micromamba, mamba or conda on the PATH and try again."
  chmod +x "$own.part"
  mv "$own.part" "$own"
  conda=$own
}

conda_install() {
  local conda output verb=create prefix=$TOOLCHAIN/env
  mkdir -p "$TOOLCHAIN"
  [[ -s /etc/ssl/certs/ca-certificates.crt ]] || apt_install_if_possible ca-certificates
  find_conda
  say "Installing from conda-forge into $TOOLCHAIN, which takes some minutes: $*"
  [[ ! -f $prefix/conda-meta/history ]] || verb=install
  output=$(CONDA_PKGS_DIRS=${CONDA_PKGS_DIRS:-$TOOLCHAIN/downloads} "$conda" "$verb" --yes \
    --prefix "$prefix" --override-channels --channel conda-forge "$@" 2>&1) || {
    tail -n 20 <<<"$output" >&2
    fail "conda-forge's packages could not be installed. Check the network and the free disk space, and try again."
  }
  rm -rf "$TOOLCHAIN/downloads"
  use_toolchain
}

# provide PURPOSE...: installs whatever those purposes need and this machine lacks.
provide() {
  local missing packages
  use_toolchain
  read -ra packages <<<"$(needs "$@" | unmet | column 3)"
  if ((${#packages[@]})) && [[ ! -x $TOOLCHAIN/env/bin/g++ ]] && can_use_apt; then
    apt_install "${packages[@]}" || echo "apt-get could not install them." >&2
  fi

  missing=$(needs "$@" | grep -v '^optional' | unmet)
  [[ -n $missing ]] || return 0
  [[ $missing != *'|cxx|'* ]] || missing+=$'\n'$(needs build optional test | grep -F '|cxx|')
  read -ra packages <<<"$(sort -u <<<"$missing" | column 4)"
  conda_install "${packages[@]}"
  missing=$(needs "$@" | grep -v '^optional' | unmet)
  [[ -z $missing ]] ||
    fail "installed, but still not usable: $(column 4 <<<"$missing"). Remove $TOOLCHAIN and try again."
}

# Any system's own g++ will do for host code, though not to build the grader.
provide_host_compiler() {
  [[ $(ready_made_program) == "$PACKAGED" ]] || return 0 # Any other has the one that built it.
  use_toolchain
  has g++ >/dev/null || can_use_apt || apt_install_if_possible g++ || true
  provide host
}

# Makes build/clinic the program that came with the workbook, and sees that it has a CUDA Toolkit.
# Fails if there is none that runs here.
use_ready_made_program() {
  local program
  [[ ! -L build/clinic ]] || rm build/clinic # The program that it led to may be gone.
  program=$(ready_made_program)
  if [[ -z $program ]]; then
    [[ ! -f $PACKAGED ]] || say "$PACKAGED does not run on this machine, so the grader will be built"
    return 1
  fi
  mkdir -p build
  ln -sfr "$program" build/clinic || fail "cannot make the link build/clinic."
  build/clinic doctor &>/dev/null || provide toolkit
  # The editor's settings in .clangd look there.
  [[ -e .toolchain || ! -d $TOOLCHAIN/env ]] || ln -sfn "$TOOLCHAIN" .toolchain
  return 0
}

# configure FOLDER [MESON OPTION]...
configure() {
  local again=() output
  if [[ -f $1/compile_commands.json ]]; then
    again=(--reconfigure) # To find what has been installed since.
    grep -qF "${CXX:-}" "$1/compile_commands.json" || again=(--wipe)
  fi
  if has mold >/dev/null && [[ -z ${CXX:-} ]]; then export CXX_LD=${CXX_LD:-mold}; fi
  output=$(meson setup "${again[@]}" "$@" 2>&1) ||
    fail "Meson could not configure $1/:"$'\n'"$output"
}

# As many compilers at once as there are cores, but no more than one for each 1.5 GB of free memory.
job_count() {
  local bytes jobs
  bytes=$({
    sed -nE 's/^MemAvailable: *([0-9]+) kB/\1000/p' /proc/meminfo
    grep -hsx '[0-9]*' /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes || true
  } | sort -n | head -n 1)
  jobs=$(((bytes >> 20) / 1536))
  ((jobs < $(nproc))) || jobs=$(nproc)
  echo $((jobs > 0 ? jobs : 1))
}

# build FOLDER [TARGET]...
build() { ninja -C "$1" -j "$(job_count)" "${@:2}"; }
