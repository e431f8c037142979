#pragma once

#include <cstdint>
#include <span>

#include "sim/decode/linker.hpp"

namespace clinic::sim::decode {

// Any function decodes: what the simulator lacks becomes `Op::unsupported`.
Routine routine(Linker& linker, std::uint32_t function);

void simplify(Routine& routine, Linker& linker);

void inline_wrappers(Routine& routine, Linker& linker);

// These three are in shortcuts.cpp. Each leaves instructions whose results nothing uses.
void hoist_from_loops(Routine& routine);
void fuse_indexing(Routine& routine, const Linker& linker);
void fuse_copies(Routine& routine);

// Each branch to `i` becomes one to `places[i]`.
void retarget(Routine& routine, std::span<const std::uint32_t> places);

}  // namespace clinic::sim::decode
