# shellcheck shell=bash
# Source it in the workbook's top folder. Meson does too.

readonly PACKAGED=tools/program/bin/clinic

# Prints the program that `clinic init` left in this workbook, if it runs on this machine.
ready_made_program() {
  local program
  [[ -x $PACKAGED ]] || chmod -f +x "$PACKAGED"* || true # Some archives lose that.
  for program in "$PACKAGED" ./.clinic; do
    if "$program" --version &>/dev/null; then
      echo "$program"
      return
    fi
  done
}
