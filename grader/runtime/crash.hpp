// What went wrong in the program's own code, on the host.
#pragma once

#include <optional>
#include <span>

#include "runtime/launcher.hpp"

namespace clinic::runtime {

// For a fault at `address`, if device memory is what the host reached for.
std::optional<check::Finding> device_memory_finding(Buffers& buffers, const wire::Header& call,
                                                    wire::Word address,
                                                    std::span<const wire::Word> registers);

// For a touch of a page that was barred to the host, if the very byte was not the host's to use.
std::optional<check::Finding> touch_finding(Buffers& buffers, Sites& sites,
                                            const Unawaited& unawaited, const wire::Header& call,
                                            wire::Word address);

}  // namespace clinic::runtime
