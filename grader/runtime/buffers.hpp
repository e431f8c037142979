// The program's allocations and variables: where each lies, and where it came from.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/arena.hpp"
#include "runtime/build.hpp"
#include "runtime/finding_log.hpp"
#include "runtime/sites.hpp"
#include "sim/memory.hpp"

namespace clinic::runtime {

struct Buffer {
  wire::Memory memory = wire::Memory::device;
  sim::Region* region = nullptr;
  std::uint64_t size = 0;               // which the region forgets when it is freed
  std::uint64_t block = 0;              // in the arena
  std::uint64_t number = 0;             // counting from 1; a variable has none
  std::uint64_t pitch = 0;              // 0, or the step from row to row, of which
  std::uint64_t width = 0;              // bytes are for use
  std::optional<wire::Header> made_by;  // none for a variable
  std::optional<wire::Trace> freed_at;
  std::string kernel;                // the last to name it by a parameter
  std::vector<ptx::Member> members;  // of its elements, by that parameter's type
  std::string argument;              // of a lab's function, if it is one
  bool is_from_pool = false;         // by cudaMallocAsync

  // Registered memory stays where the program has it. Kernels get a mirror of it in the arena,
  // which is filled before each launch that is given it, or before all once it has a device
  // pointer.
  bool is_registered = false;
  bool has_device_pointer = false;

  [[nodiscard]] bool is_variable() const { return !made_by; }
  [[nodiscard]] bool host_can_reach() const { return memory != wire::Memory::device; }
  [[nodiscard]] std::string name() const;

  // Whether an element or a member starts at that byte, which so cannot be a struct's padding.
  [[nodiscard]] bool starts_value(std::uint64_t offset) const;

  // "steps[3].north"
  [[nodiscard]] std::string value_at(std::uint64_t offset) const;

  [[nodiscard]] std::string plain_name() const {
    return argument.empty() ? "buffer" + std::to_string(number) : argument;
  }
};

std::uint64_t machine_bytes();

// What a lab's program may allocate through CUDA, and the arena that has room for it.
inline constexpr std::uint64_t kLabCapacity = 32 << 20;
inline constexpr std::uint64_t kLabArenaBytes = 128 << 20;

class Buffers {
 public:
  // A lab's program has only `lab_capacity` bytes, and the device's memory is out of its reach.
  // For any other program that is 0.
  Buffers(sim::Memory& memory, const Settings& settings, std::uint64_t lab_capacity, Sites& sites,
          FindingLog& log)
      : memory_(memory),
        settings_(settings),
        lab_capacity_(lab_capacity),
        sites_(sites),
        log_(log),
        arena_(is_lab_ ? kLabArenaBytes : wire::kArenaBytes) {}

  Arena& arena() { return arena_; }
  [[nodiscard]] wire::Word hosts_view() const { return hosts_view_; }
  void set_hosts_view(wire::Word address);
  [[nodiscard]] bool is_in_arena(wire::Memory memory) const {
    return !is_lab_ || memory != wire::Memory::device;
  }
  sim::Memory& memory() { return memory_; }
  [[nodiscard]] std::uint64_t bytes_in_use() const { return in_use_; }

  wire::Reply allocate(const wire::Header& call, const wire::Allocate& request);

  // Reports it if the request is wrong.
  bool may_free(const wire::Header& call, const wire::Release& request);
  void free(Buffer& buffer, const wire::Trace& trace);
  void release_all(const wire::Trace& trace);

  wire::Status register_memory(const wire::Header& call, const wire::RegisterMemory& request);

  // Gives the size, which is 0 if nothing is registered there.
  std::uint64_t unregister(const wire::Header& call, wire::Word address);

  // Makes a module's variable all zero, adopted or not.
  void clear(sim::Region& variable);

  // Moves a module's variable to where the host can copy it. Returns the host's address for it.
  wire::Word adopt(sim::Region& variable, bool managed);

  // The one that the address lies in or near, freed or not.
  Buffer* find(sim::Address address);

  // Those that the host can reach, and that are not freed.
  std::vector<Buffer*> shared();

  // Of its allocations.
  [[nodiscard]] std::vector<const Buffer*> unfreed() const;

  // Where the program has the bytes at that address of the buffer's.
  [[nodiscard]] wire::Word hosts_address(const Buffer& buffer, sim::Address address) const;

  // The same, but in the arena even for registered memory.
  [[nodiscard]] wire::Word arena_address(const Buffer& buffer, sim::Address address) const;

  // An allocation's place in the arena, with its margins, as the program has it.
  [[nodiscard]] wire::Span pages_of(const Buffer& buffer) const;

  // The address as a `Footprint` has it. Without the search for races, only the host's are kept.
  std::optional<sim::Address> watched_address(sim::Address address);

  // Null if no memory is there.
  [[nodiscard]] const std::byte* contents_at(sim::Address address) const;

  check::Allocation allocation_of(const Buffer& buffer);

  // A finding at a call of the host's, about that buffer if there is one. The call's name goes
  // before the details.
  check::Finding finding_at(const wire::Header& call, check::Kind kind, check::Fault fault,
                            const Buffer* buffer, std::vector<std::string> details = {});

 private:
  [[nodiscard]] std::uint64_t capacity() const;
  Buffer* place(wire::Memory memory, std::uint64_t size, wire::Word registered_at = 0);
  void explain_no_room(const wire::Header& call, std::uint64_t size);

  sim::Memory& memory_;
  const Settings& settings_;
  std::uint64_t lab_capacity_;
  bool is_lab_ = lab_capacity_ != 0;
  Sites& sites_;
  FindingLog& log_;
  Arena arena_;
  wire::Word hosts_view_ = 0;
  std::map<sim::Address, Buffer> buffers_;  // by start
  std::set<sim::Address> shared_;           // the starts of those that `shared` gives
  std::uint64_t in_use_ = 0;
  std::uint64_t made_ = 0;
};

}  // namespace clinic::runtime
