#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the image in which it grades each submission.
set -euo pipefail
# It may be run from a copy outside the unpacked zip.
for folder in "$(dirname "$0")" "$(dirname "$0")/source" source . /autograder/source ''; do
  [[ ! -f $folder/assignment.json ]] || break
done
cd "${folder:?the unpacked zip is not beside this script, nor in ./source or /autograder/source}"
# run_autograder may have another home than this script.
export CLINIC_TOOLCHAIN=$PWD/.toolchain XDG_CACHE_HOME=$PWD/.cache
source tools/lib/setup.sh

if use_ready_made_program; then
  # Labs of kernels alone can do without it, and the check below finds any other.
  (provide_host_compiler) || true
else
  provide meson build optional
  configure build -Dportable=true # The machines that grade need not have this one's CPU.
  build build clinic
fi

# An image that cannot grade should fail now, and not at a student's first submission.
for lab in labs/*/starter.cu; do
  lab=$(basename "${lab%/*}") status=0
  report=$(build/clinic grade "$lab" --backend sim) || status=$?
  ((status != 1)) || continue
  echo "$report"
  build/clinic doctor || true
  fail "the starter of $lab should be graded and fail, but clinic grade gave exit status $status."
done
say "The autograder is ready"
