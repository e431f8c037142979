#include "runtime/server.hpp"

#include <fmt/core.h>

#include <utility>

#include "report/wording/wording.hpp"

namespace clinic::runtime {

using support::packed;
using wire::Op;
using wire::Status;

Server::Server(const Settings& settings, const Built& built, Sites& sites, FindingLog& log)
    : sites_(sites),
      log_(log),
      modules_(built, buffers_, sites, log),
      launcher_(settings, engine_, buffers_, sites, log) {}

std::string Server::answer(std::string_view message) {
  std::optional<Answer> answer;
  try {
    // The program may have trampled its own memory.
    support::MessageReader request(message);
    auto call = request.get<wire::Header>();
    call.call[sizeof call.call - 1] = '\0';
    if (!stopped_) answer = dispatch(call, request);
  } catch (const Stop&) {
  } catch (const std::bad_alloc&) {
    log_.cannot_judge("The simulator ran out of memory. Try a smaller size, or --no-races.");
  } catch (const std::exception& error) {
    log_.cannot_judge(fmt::format("The simulator failed: {}.", error.what()));
  }
  if (!answer) {
    stopped_ = true;
    answer = {{.stop = true}, std::exchange(unawaited_.printed, {})};
  }
  return packed(answer->reply) + answer->more;
}

Server::Answer Server::dispatch(const wire::Header& call, support::MessageReader& request) {
  switch (call.op) {
    case Op::hello: buffers_.set_hosts_view(request.get<wire::Hello>().arena); break;
    case Op::add_module:
      request.get<wire::AddModule>();
      return {{.first = modules_.add_module(request.rest())}};
    case Op::add_kernel: {
      const auto kernel = request.get<wire::AddKernel>();
      modules_.add_kernel(kernel, request.rest());
      break;
    }
    case Op::add_variable: {
      const auto variable = request.get<wire::AddVariable>();
      return {{.first = modules_.add_variable(variable, request.rest())}};
    }
    case Op::allocate: return {buffers_.allocate(call, request.get<wire::Allocate>())};
    case Op::release: return {buffers_.release(call, request.get<wire::Release>())};
    case Op::describe: return describe(request.get<wire::Describe>());
    case Op::find_symbol:
      return {modules_.find_symbol(call, request.get<wire::FindSymbol>().symbol)};
    case Op::copy:
      return {copies_.copy(call, request.get<wire::Copy>(), fault_ != Status::success)};
    case Op::fill: return {copies_.fill(call, request.get<wire::Fill>())};
    case Op::inspect_kernel:
    case Op::list_parameters:
    case Op::allow_shared:
    case Op::launch: return about_kernel(call, request);
    case Op::synchronise: return synchronise();
    case Op::error_seen: log_.error_seen(); break;
    case Op::reset:
      buffers_.release_all(call.trace);
      engine_.memory().heap_in_use() = 0;
      unawaited_.fault = fault_ = Status::success;
      break;
    case Op::lacking: {
      request.get<wire::Lacking>();
      const std::string where = report::on_line(sites_.find(call.trace).line, {});
      log_.give_up(fmt::format("The simulator does not support {}{}.", request.rest(),
                               where.empty() ? "" : ", which the program calls" + where));
    }
    case Op::touched: touched(call, request.get<wire::Touched>().address); break;
    case Op::crashed: crashed(call, request); break;
  }
  return {};
}

Server::Answer Server::describe(const wire::Describe& request) {
  const Buffer* buffer = buffers_.find(request.address);
  const bool is_live = buffer != nullptr && !buffer->freed_at;
  return {{.first = static_cast<wire::Word>(is_live ? buffer->memory : wire::Memory::pageable),
           .second = wire::kDeviceBytes - buffers_.bytes_in_use()}};
}

// Each of these requests starts with the kernel's function.
Server::Answer Server::about_kernel(const wire::Header& call, support::MessageReader& request) {
  Kernel* kernel = modules_.kernel(support::unpacked<wire::Word>(request.rest()));
  if (kernel == nullptr) return {{.status = Status::invalid_function}};
  engine::KernelLimits& limits = kernel->limits;
  Answer answer;
  if (call.op == Op::inspect_kernel) {
    const auto& [registers, local_bytes, static_shared] = kernel->builds.resources();
    answer.more = packed(wire::Attributes{registers, local_bytes, static_shared,
                                          limits.dynamic_shared, limits.most_threads()});
  } else if (call.op == Op::list_parameters) {
    for (const wire::Word size : kernel->parameter_sizes) answer.more += packed(size);
  } else if (call.op == Op::allow_shared) {
    const wire::Word bytes = request.get<wire::AllowShared>().bytes;
    if (bytes > kernel->builds.limits(sim::kTarget.opt_in_shared_bytes).dynamic_shared) {
      return {{.status = Status::invalid_value}};
    }
    limits.dynamic_shared = bytes;
  } else {
    const auto launch = request.get<wire::Launch>();
    answer.reply.status = launcher_.launch(call, launch, *kernel, request.rest(), unawaited_);
    for (const Unawaited::Write& write : unawaited_.writes) answer.more += packed(write.span);
  }
  return answer;
}

Server::Answer Server::synchronise() {
  Unawaited done = std::exchange(unawaited_, {});
  if (fault_ == Status::success) fault_ = done.fault;
  return {{.first = static_cast<wire::Word>(fault_)}, std::move(done.printed)};
}

}  // namespace clinic::runtime
