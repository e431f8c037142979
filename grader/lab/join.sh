#!/bin/sh
# Writes one C++ file that holds every LAB.CPP, which compiles five times as fast as they do apart.
# They all use the same file-local names, so each gets a namespace of its own.
# Usage: join.sh LAB.CPP...
set -eu
grep -h '^#include' "$@" | sort -u # No header may be read inside a namespace.
number=0
for file; do
  number=$((number + 1))
  printf 'namespace clinic::lab::joined_%d {\n#include "%s"\n}\n' "$number" "$(basename "${file%/*}")/lab.cpp"
done
