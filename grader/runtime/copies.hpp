// cudaMemcpy and cudaMemset: their checks, what they wait for, and what they do to the record of
// unwritten bytes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/page_guards.hpp"
#include "runtime/streams.hpp"

namespace clinic::runtime {

class LabCall;
class PartialCheck;

class Copies {
 public:
  Copies(Buffers& buffers, Streams& streams, PageGuards& guards, Sites& sites, FindingLog& log,
         const std::vector<check::Finding>& carried, LabCall* lab, PartialCheck* partial)
      : buffers_(buffers),
        streams_(streams),
        guards_(guards),
        sites_(sites),
        log_(log),
        carried_(carried),
        lab_(lab),
        partial_(partial) {}

  // After a kernel's fault a GPU brings nothing back, which `device_lost` asks for.
  wire::Reply copy(const wire::Header& call, const wire::Copy& request, bool device_lost);
  wire::Reply fill(const wire::Header& call, const wire::Fill& request);

  // Once the program has ended, and kernels have given the buffers their types.
  void note_counts_for_bytes();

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
    [[nodiscard]] bool is(wire::Memory memory) const {
      return (buffer != nullptr ? buffer->memory : wire::Memory::pageable) == memory;
    }
  };

  // The calls that cover a whole fraction of a device buffer, from its start.
  struct Fractions {
    std::vector<std::pair<wire::Header, std::uint64_t>> calls;  // with their bytes
    bool has_other_part = false;  // A call starts elsewhere, so the program works in chunks.
  };

  Side side(const char* role, wire::Rows rows, std::uint64_t width, std::uint64_t height);
  void report(const wire::Header& call, check::Fault fault, const Buffer* buffer,
              std::vector<std::string> details);
  wire::Status check_direction(const wire::Header& call, const Side& to, const Side& from,
                               const wire::Copy& request);
  wire::Status check_extent(const wire::Header& call, const Side& side);
  void check_written(const wire::Header& call, const Side& from);
  static void mark_written(const Side& to);
  static void carry_unwritten(const Side& to, const Side& from);
  static HostWait wait_of(const Side& to, const Side& from, bool is_async);
  void add_use(const wire::Header& call, const Side& side, sim::Action action,
               Footprint& footprint);
  wire::Rows hosts_rows(const Side& side);

  Buffers& buffers_;
  Streams& streams_;
  PageGuards& guards_;
  Sites& sites_;
  FindingLog& log_;
  const std::vector<check::Finding>& carried_;
  LabCall* lab_;
  PartialCheck* partial_;
  std::map<sim::Address, Fractions> fractions_;  // by the buffer's start
};

}  // namespace clinic::runtime
