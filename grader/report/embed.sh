#!/bin/sh
# Writes a C++ file that holds FILE's text: page.css becomes `clinic::embedded::page_css`.
# Usage: embed.sh FILE OUTPUT
set -eu
exec >"$2"
name=$(basename "$1" | tr .- __)
printf '#include <string_view>\nnamespace clinic::embedded {\n'
printf 'extern constinit const std::string_view %s = R"embedded(' "$name"
cat "$1"
printf ')embedded";\n}\n'
