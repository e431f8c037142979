// The program's device code: a module for each .cu file, with its kernels and variables.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "engine/kernel.hpp"
#include "runtime/buffers.hpp"
#include "runtime/build.hpp"

namespace clinic::runtime {

struct Kernel {
  engine::Kernel builds;
  std::string name;  // "scan"
  engine::KernelLimits limits;
  std::vector<wire::Word> parameter_sizes;
  std::uint64_t launches = 0;
  bool has_system_scope = false;  // in any atomic or fence
};

// One .cu file's kernels, each decoded on first use. Safe to use from many threads at once.
struct DeviceCode {
  DeviceCode(engine::Kernel::Module debug, sim::Slot first_variable,
             engine::Kernel::Module optimised = nullptr, std::string assembler_log = "")
      : ptx(std::move(debug)),
        first_variable(first_variable),
        optimised(std::move(optimised)),
        assembler_log(std::move(assembler_log)) {}

  std::shared_ptr<const ptx::Module> ptx;
  sim::Slot first_variable;
  std::shared_ptr<const ptx::Module> optimised;  // null if there is none
  std::string assembler_log;

  [[nodiscard]] Kernel kernel(const std::string& ptx_name, const Sites::FileTest& is_users) const;

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::string, Kernel> decoded_;
};

// Things are named as the host names them: by a handle, or by the address of their stand-in there.
class Modules {
 public:
  Modules(const Built& built, Buffers& buffers, Sites& sites, FindingLog& log)
      : built_(built), buffers_(buffers), sites_(sites), log_(log) {}

  // A lab's code is what the compiler gave us, whatever its program says that it has.
  void use_only(std::shared_ptr<const DeviceCode> code);

  wire::Word add_module(std::string_view fat_binary);
  void add_kernel(const wire::AddKernel& request, std::string_view name);
  wire::Word add_variable(const wire::AddVariable& request, std::string_view name);

  // Decoded on first use. Null if that function is no kernel.
  Kernel* kernel(wire::Word function);

  wire::Reply find_symbol(const wire::Header& call, wire::Word symbol);

  // Gives every variable its first value again.
  void reset_variables();

 private:
  struct Entry {
    wire::Word module = 0;
    std::string ptx_name;
    std::optional<Kernel> kernel;
  };

  std::shared_ptr<const ptx::Module> read(std::string_view fat_binary);
  void load(std::shared_ptr<const DeviceCode> code);

  const Built& built_;
  Buffers& buffers_;
  Sites& sites_;
  FindingLog& log_;
  std::vector<std::shared_ptr<const DeviceCode>> modules_;  // a handle counts from 1
  bool is_closed_ = false;
  std::map<wire::Word, Entry> kernels_;
  std::map<wire::Word, const sim::Region*> symbols_;
  std::vector<std::pair<sim::Region*, std::vector<std::byte>>> first_values_;  // and then zeros
};

}  // namespace clinic::runtime
