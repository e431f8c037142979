#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace clinic::study {

// Writes `fresh` to `kernel`. What it held is first safe on the disk beside it, in a file such as
// kernel.cu.saved-1, whose path is returned. There is none if it held `fresh`, or `other_start`,
// which another restart can bring back. Throws `support::UserError`, and then `kernel` is as it
// was.
std::optional<std::filesystem::path> restart(const std::filesystem::path& kernel,
                                             std::string_view fresh, std::string_view other_start);

// The files that `restart` has saved beside `kernel`.
std::vector<std::filesystem::path> saved_copies(const std::filesystem::path& kernel);

}  // namespace clinic::study
