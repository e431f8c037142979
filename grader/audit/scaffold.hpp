// Starts a new lab as a copy of tools/lab-template, which is a small lab that passes its audit.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clinic::audit {

// Makes it in `workbook` from the template in `original`, and returns the files. Throws
// `support::UserError`, having changed nothing, if the id is malformed or taken.
std::vector<std::filesystem::path> scaffold(const std::filesystem::path& original,
                                            const std::filesystem::path& workbook,
                                            const std::string& id);

}  // namespace clinic::audit
