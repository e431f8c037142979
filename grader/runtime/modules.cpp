#include "runtime/modules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ptx/parser.hpp"
#include "runtime/fat_binary.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::runtime {
namespace {

bool defines(const ptx::Module& module, std::string_view kernel) {
  return std::ranges::any_of(module.functions, [&](const ptx::Function& function) {
    return function.name == kernel && function.has_body;
  });
}

void note_abilities(const sim::Program& program, Kernel& kernel) {
  for (const auto& routine : program.code().routines) {
    if (!routine) continue;
    for (const ptx::Instruction& instruction :
         program.module().functions[routine->function].instructions) {
      kernel.has_system_scope |= support::contains(instruction.opcode, ".sys");
    }
  }
}

}  // namespace

Kernel DeviceCode::kernel(const std::string& ptx_name, const Sites::FileTest& is_users) const {
  const std::lock_guard lock(mutex_);
  if (const auto found = decoded_.find(ptx_name); found != decoded_.end()) return found->second;
  engine::Kernel::OptimisedModule twin;
  if (optimised && defines(*optimised, ptx_name)) {
    twin = {optimised, compile::resources_in(assembler_log, ptx_name)};
  }
  const engine::Kernel builds(ptx_name, is_users, ptx, first_variable, [twin] { return twin; });
  Kernel kernel{builds, ptx::plain_name(ptx_name), builds.limits(sim::kTarget.shared_bytes)};
  note_abilities(*builds.debug(), kernel);
  const ptx::Function& declared = builds.debug()->kernel_function();
  for (const std::uint32_t parameter : declared.parameters) {
    kernel.parameter_sizes.push_back(declared.variables[parameter].size);
  }
  return decoded_.emplace(ptx_name, std::move(kernel)).first->second;
}

std::shared_ptr<const ptx::Module> Modules::read(std::string_view fat_binary) {
  const auto text = ptx_in(fat_binary);
  if (!text) log_.give_up("The simulator cannot read the fat binaries of this version of nvcc.");
  ptx::Module module;
  try {
    module = ptx::parse(*text);
  } catch (const ptx::ParseError& error) {
    log_.give_up(fmt::format("The simulator cannot read the program's PTX: {}.", error.what()));
  }
  std::uint64_t bytes = 0;
  for (const ptx::Variable& variable : module.variables) bytes += variable.size;
  if (bytes > wire::kDeviceBytes) {
    log_.give_up(fmt::format("The simulator cannot hold more than {} GiB of __device__ variables.",
                             wire::kDeviceBytes >> 30));
  }
  for (auto& [number, file] : module.files) {
    file = support::display_path(std::filesystem::path(file).lexically_normal());
  }
  return std::make_shared<const ptx::Module>(std::move(module));
}

void Modules::load(std::shared_ptr<const DeviceCode> code) {
  const std::vector<sim::Slot> slots = engine::slots_from(code->first_variable, *code->ptx);
  buffers_.memory().add_variables(*code->ptx, slots);
  for (const sim::Slot slot : slots) {
    sim::Region* variable = buffers_.memory().find(sim::start_of(slot));
    first_values_.push_back(
        {variable, {variable->data, variable->data + std::min(variable->used, variable->size)}});
  }
  modules_.push_back(std::move(code));
}

void Modules::use_only(std::shared_ptr<const DeviceCode> code) {
  load(std::move(code));
  is_closed_ = true;
}

// The .cu files register themselves in the order that they were linked in.
wire::Word Modules::add_module(std::string_view fat_binary) {
  if (is_closed_) return 1;
  const auto module = std::make_shared<DeviceCode>(read(fat_binary), buffers_.memory().next_slot());
  if (modules_.size() < built_.optimised.size()) {
    const auto& [optimised, assembler_log, cubin] = built_.optimised[modules_.size()];
    if (optimised.empty()) {
      log_.cannot_judge(
          "The program needs a newer GPU than sm_80, so its alignment, registers and "
          "shared memory are not checked.");
    } else {
      module->optimised = read(optimised);
    }
    module->assembler_log = assembler_log;
  }
  load(module);
  return modules_.size();
}

// Every file that launches a template's instance registers it, and any of them will do.
void Modules::add_kernel(const wire::AddKernel& request, std::string_view name) {
  if (!defines(*modules_.at(request.module - 1)->ptx, name)) return;
  kernels_.try_emplace(request.function, Entry{request.module, std::string(name)});
}

wire::Word Modules::add_variable(const wire::AddVariable& request, std::string_view name) {
  const DeviceCode& module = *modules_.at(request.module - 1);
  const auto& variables = module.ptx->variables;
  const auto found = std::ranges::find(variables, name, &ptx::Variable::name);
  if (found == variables.end()) return 0;
  const auto index = static_cast<sim::Slot>(found - variables.begin());
  sim::Region& region = *buffers_.memory().find(sim::start_of(module.first_variable + index));
  const wire::Word hosts_address = buffers_.adopt(region, request.is_managed != 0);
  symbols_[request.is_managed != 0 ? hosts_address : request.symbol] = &region;
  return hosts_address;
}

Kernel* Modules::kernel(wire::Word function) {
  const auto found = kernels_.find(function);
  if (found == kernels_.end()) return nullptr;
  auto& [handle, ptx_name, kernel] = found->second;
  if (!kernel) kernel = modules_[handle - 1]->kernel(ptx_name, sites_.users_files());
  return &*kernel;
}

void Modules::reset_variables() {
  for (const auto& [variable, bytes] : first_values_) {
    buffers_.clear(*variable);
    std::ranges::copy(bytes, variable->data);
  }
}

wire::Reply Modules::find_symbol(const wire::Header& call, wire::Word symbol) {
  if (const auto found = symbols_.find(symbol); found != symbols_.end()) {
    return {.first = found->second->start, .second = found->second->size};
  }
  log_.add(buffers_.finding_at(call, check::Kind::out_of_bounds, check::Fault::no_symbol, nullptr));
  return {.status = wire::Status::invalid_symbol};
}

}  // namespace clinic::runtime
