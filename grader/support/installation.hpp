// Where this program lies, and how it got there.
#pragma once

#include <filesystem>
#include <string>

namespace clinic::support {

// Set before `main` in the programs of tools/package, which run far from the machine that built
// them.
inline bool is_packaged = false;

// The file to start this program by. A package has a second one for CPUs with AVX2, and this is
// then the first, which runs anywhere.
std::filesystem::path own_program();

// That file's bytes, which tell this build from any other.
std::string own_program_bytes();

}  // namespace clinic::support
