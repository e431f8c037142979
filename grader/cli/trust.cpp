#include "lab/trust.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

Exit run_trust(const Parse& parse) {
  parse({});
  const lab::Workbook workbook = lab::Workbook::current();
  lab::trust(workbook);
  fmt::print("Each lab.cpp in {} may now be built and run as you.\n",
             support::printable((workbook.root() / "labs").string()));
  return Exit::pass;
}

const Registration kTrustCommand("trust", Registration::Group::authors,
                                 "Allow this workbook's own labs to run. Never for a student's",
                                 run_trust);

}  // namespace
}  // namespace clinic::cli
