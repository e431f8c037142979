#pragma once

#include "engine/conformance/probe.hpp"

namespace clinic::engine::conformance {

// kOperandsEach words for each thread. Every other thread gets a pair of edge values, until all
// pairs are used; the rest are random. They depend on the probe's name and types alone, and are
// built from bits so that every machine draws the same.
Words draw_operands(const Probe& probe);

}  // namespace clinic::engine::conformance
