// The checks on cudaMemcpy and cudaMemset, and what they do to the record of unwritten bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/buffers.hpp"

namespace clinic::runtime {

class Copies {
 public:
  Copies(Buffers& buffers, Sites& sites, FindingLog& log,
         const std::vector<check::Finding>& carried)
      : buffers_(buffers), sites_(sites), log_(log), carried_(carried) {}

  // After a kernel's fault a GPU brings nothing back, which `device_lost` asks for.
  wire::Reply copy(const wire::Header& call, const wire::Copy& request, bool device_lost);
  wire::Reply fill(const wire::Header& call, const wire::Fill& request);

 private:
  // The source or the destination.
  struct Side {
    const char* role = "";
    wire::Rows rows{};
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    Buffer* buffer = nullptr;

    [[nodiscard]] std::uint64_t offset(std::uint64_t row) const {
      return rows.address - buffer->region->start + row * rows.pitch;
    }
    [[nodiscard]] bool on_device() const { return buffer != nullptr && !buffer->host_can_reach(); }
  };

  Side side(const char* role, wire::Rows rows, std::uint64_t width, std::uint64_t height);
  void report(const wire::Header& call, check::Fault fault, const Buffer* buffer,
              std::vector<std::string> details);
  wire::Status check_direction(const wire::Header& call, const Side& to, const Side& from,
                               wire::Direction direction);
  wire::Status check_extent(const wire::Header& call, const Side& side);
  void check_written(const wire::Header& call, const Side& from);
  static void mark_written(const Side& to);
  static void carry_unwritten(const Side& to, const Side& from);

  Buffers& buffers_;
  Sites& sites_;
  FindingLog& log_;
  const std::vector<check::Finding>& carried_;
};

}  // namespace clinic::runtime
