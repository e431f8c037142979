#include "runtime/modules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ptx/parser.hpp"
#include "runtime/fat_binary.hpp"
#include "support/files.hpp"

namespace clinic::runtime {
namespace {

constexpr std::uint64_t kBlockThreads = 1024;

bool defines(const ptx::Module& module, std::string_view kernel) {
  return std::ranges::any_of(module.functions, [&](const ptx::Function& function) {
    return function.name == kernel && function.has_body;
  });
}

}  // namespace

wire::Word Modules::add_module(std::string_view fat_binary) {
  const auto text = ptx_in(fat_binary);
  if (!text) ledger_.give_up("The simulator cannot read the fat binaries of this version of nvcc.");
  ptx::Module module;
  try {
    module = ptx::parse(*text);
  } catch (const ptx::ParseError& error) {
    ledger_.give_up(fmt::format("The simulator cannot read the program's PTX: {}.", error.what()));
  }
  std::uint64_t bytes = 0;
  for (const ptx::Variable& variable : module.variables) bytes += variable.size;
  if (bytes > wire::kDeviceBytes) {
    ledger_.give_up(
        fmt::format("The simulator cannot hold more than {} GiB of __device__ variables.",
                    wire::kDeviceBytes >> 30));
  }
  for (auto& [number, file] : module.files) {
    file = support::display_path(std::filesystem::path(file).lexically_normal());
  }
  const sim::Slot first = buffers_.memory().add_variables(module);
  modules_.push_back({std::make_shared<const ptx::Module>(std::move(module)), first});
  return modules_.size();
}

// Every file that launches a template's instance registers it, and any of them will do.
void Modules::add_kernel(const wire::AddKernel& request, std::string_view name) {
  if (!defines(*modules_.at(request.module - 1).ptx, name)) return;
  kernels_.try_emplace(request.function, Entry{request.module, std::string(name)});
}

wire::Word Modules::add_variable(const wire::AddVariable& request, std::string_view name) {
  const Module& module = modules_.at(request.module - 1);
  const auto& variables = module.ptx->variables;
  const auto found = std::ranges::find(variables, name, &ptx::Variable::name);
  if (found == variables.end()) return 0;
  const auto index = static_cast<sim::Slot>(found - variables.begin());
  sim::Region& region = *buffers_.memory().find(sim::start_of(module.first_variable + index));
  const wire::Word hosts_address = buffers_.adopt(region, request.managed);
  symbols_[request.managed ? hosts_address : request.symbol] = &region;
  return hosts_address;
}

Kernel* Modules::kernel(wire::Word function) {
  const auto found = kernels_.find(function);
  if (found == kernels_.end()) return nullptr;
  auto& [handle, ptx_name, kernel] = found->second;
  if (kernel.program) return &kernel;

  const Module& module = modules_[handle - 1];
  kernel.program = std::make_unique<sim::Program>(module.ptx, ptx_name, sites_.users_files(),
                                                  module.first_variable);
  kernel.name = ptx::plain_name(ptx_name);
  const ptx::Function& declared = kernel.program->kernel_function();
  for (const std::uint32_t parameter : declared.parameters) {
    kernel.parameter_sizes.push_back(declared.variables[parameter].size);
  }
  const auto& arrays = kernel.program->code().shared;
  for (std::size_t i = sim::SharedArray::kReserved + 1; i < arrays.size(); ++i) {
    kernel.static_shared += arrays[i].size;
  }
  kernel.dynamic_shared_limit =
      wire::kSharedBytes - std::min(kernel.static_shared, wire::kSharedBytes);
  kernel.most_threads = std::min(declared.max_threads.value_or(kBlockThreads), kBlockThreads);
  return &kernel;
}

wire::Reply Modules::find_symbol(const wire::Header& call, wire::Word symbol) {
  if (const auto found = symbols_.find(symbol); found != symbols_.end()) {
    return {.first = found->second->start, .second = found->second->size};
  }
  check::Finding finding{
      check::Kind::out_of_bounds, fmt::format("{} is given no symbol", call.call),
      "It takes a __device__ or __constant__ variable itself: not its address, its name in quotes, "
      "one of its elements, or a pointer from cudaMalloc."};
  sites_.place(finding, call.trace);
  ledger_.add(finding);
  return {.status = wire::Status::invalid_symbol};
}

}  // namespace clinic::runtime
