#include "runtime/server.hpp"

#include <fmt/core.h>

#include <csignal>
#include <stdexcept>
#include <utility>

#include "report/wording/wording.hpp"
#include "runtime/error_names.hpp"
#include "runtime/lacking.hpp"
#include "runtime/profiling.hpp"

namespace clinic::runtime {

using support::packed;
using wire::Op;
using wire::Status;

Server::Server(const Settings& settings, const Built& built, Sites& sites, FindingLog& log,
               const LabCase* lab)
    : sites_(sites),
      log_(log),
      settings_(settings),
      profiling_(settings.profiling),
      buffers_(engine_.memory(), settings, lab == nullptr ? 0 : lab->capacity(), sites, log),
      modules_(built, buffers_, sites, log),
      streams_(buffers_, sites, log, settings.profiling),
      lab_(lab == nullptr ? nullptr
                          : std::make_unique<LabCall>(*lab, buffers_, streams_, host_, sites, log)),
      partial_(settings.sample_time
                   ? std::make_unique<PartialCheck>(*settings.sample_time, buffers_, log)
                   : nullptr),
      launcher_(settings, engine_, buffers_, streams_, host_.guards(), sites, log, lab_.get(),
                partial_.get()) {
  if (lab != nullptr) modules_.use_only(lab->code);
}

std::string Server::answer(std::string_view message) {
  std::optional<Answer> answer;
  try {
    // The program may have trampled its own memory.
    support::MessageReader request(message);
    auto call = request.get<wire::Header>();
    call.call[sizeof call.call - 1] = '\0';
    if (stopped_) throw Stop();
    if (lab_) lab_->admit(call);
    if (partial_) partial_->call_begins();
    if (profiling_ != nullptr) profiling_->called(call, sites_);
    Answer made;
    try {
      made = dispatch(call, request);
    } catch (const EarlyReply& early) {
      made = {early.reply};
    }
    const bool has_waited = streams_.take_wait();
    if (has_waited) made.printed += reveal();
    host_.update(call);
    if (partial_) partial_->call_ends(has_waited);
    answer = std::move(made);
  } catch (const Stop&) {
  } catch (const std::bad_alloc&) {
    log_.cannot_judge(
        fmt::format("The simulator ran out of memory. {}", settings_.advice_on_size()));
  } catch (const std::exception& error) {
    log_.cannot_judge(fmt::format("The simulator failed: {}.", error.what()));
  }
  if (!answer) {
    stopped_ = true;
    answer = {{.next = wire::Next::stop}, "", last_printed_ = reveal()};
  }
  const std::vector<wire::Step> steps = host_.guards().take_steps();
  wire::Reply& reply = answer->reply;
  reply.fault = fault_;
  reply.guarded = host_.guards().extent();
  reply.steps = steps.size();
  reply.printed_bytes = answer->printed.size();
  std::string bytes = packed(reply) + answer->more;
  for (const wire::Step& step : steps) bytes += packed(step);
  return bytes + answer->printed;
}

void Server::program_ended() {
  if (!unawaited_.printed.empty() && !lab_) {
    log_.note(
        "What a kernel printed never appears, because the program ends without waiting for it. "
        "Call cudaDeviceSynchronize() after the launch.");
  }
  for (const HostFunctions::Function& function : streams_.functions().queued()) {
    log_.note(buffers_.finding_at(function.operation->call, check::Kind::wrong_result,
                                  check::Fault::function_never_runs, nullptr));
  }
  events_.report_missed_times();
  copies_.note_counts_for_bytes();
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
    case Op::allocate: return {allocations_.allocate(call, request.get<wire::Allocate>())};
    case Op::release: return {allocations_.release(call, request.get<wire::Release>())};
    case Op::register_memory:
      return {{buffers_.register_memory(call, request.get<wire::RegisterMemory>())}};
    case Op::unregister_memory:
      return {allocations_.unregister(call, request.get<wire::UnregisterMemory>().address)};
    case Op::describe: return describe(request.get<wire::Describe>());
    case Op::find_symbol:
      return {modules_.find_symbol(call, request.get<wire::FindSymbol>().symbol)};
    case Op::copy: {
      const bool device_lost = fault_ != Status::success || unawaited_.fault != Status::success;
      return {copies_.copy(call, request.get<wire::Copy>(), device_lost)};
    }
    case Op::fill: return {copies_.fill(call, request.get<wire::Fill>())};
    case Op::inspect_kernel:
    case Op::list_parameters:
    case Op::allow_shared:
    case Op::launch: return about_kernel(call, request);
    case Op::name_error: return name_error(request.get<wire::NameError>().error);
    case Op::error_seen: log_.error_seen(); break;
    case Op::reset: reset(call); break;
    case Op::lacking: {
      request.get<wire::Lacking>();
      const std::string where = report::on_line(sites_.find(call.trace).line, {});
      const std::string name(request.rest().substr(0, 200));
      const std::string feature = feature_of_call(name);
      const std::string use =
          feature.empty() ? ", which the program calls" : ". The program calls " + name;
      log_.give_up(fmt::format("The simulator does not support {}{}.",
                               feature.empty() ? name : feature, where.empty() ? "" : use + where));
    }
    case Op::touched:
      return {
          {.first = static_cast<wire::Word>(host_.touched(call, request.get<wire::Touched>()))}};
    case Op::stepped: break;
    case Op::crashed: {
      const auto [signal, address] = request.get<wire::Crashed>();
      const bool is_fault = signal == SIGSEGV || signal == SIGBUS;
      crash_ = {call.trace, static_cast<int>(signal % NSIG),
                is_fault && host_.explain_crash(call, address, request)};
      break;
    }
    case Op::begin_case:
      if (lab_) return {{}, lab_->begin(request.get<wire::BeginCase>().room)};
      break;
    case Op::end_case:
      if (lab_) return {lab_->end(call)};
      break;
    default: return {about_streams(call, request)};
  }
  return {};
}

wire::Reply Server::about_streams(const wire::Header& call, support::MessageReader& request) {
  switch (call.op) {
    case Op::create_stream: return streams_.create(call, request.get<wire::CreateStream>());
    case Op::describe_stream:
      return streams_.describe(call, request.get<wire::DescribeStream>().stream);
    case Op::destroy_stream:
      return streams_.destroy(call, request.get<wire::DestroyStream>().stream);
    case Op::mark_stream:
      streams_.issue(
          {.call = call, .stream = streams_.find(call, request.get<wire::MarkStream>().stream)});
      return {};
    case Op::wait_for_stream:
      return streams_.wait_for_stream(call, request.get<wire::WaitForStream>());
    case Op::wait_for_device: streams_.wait(call, streams_.order().everything()); return {};
    case Op::create_event: return events_.create(request.get<wire::CreateEvent>());
    case Op::destroy_event: return events_.destroy(request.get<wire::DestroyEvent>().event);
    case Op::record_event: events_.record(call, request.get<wire::RecordEvent>()); return {};
    case Op::follow_event: events_.follow(call, request.get<wire::FollowEvent>()); return {};
    case Op::wait_for_event: return events_.wait(call, request.get<wire::WaitForEvent>());
    case Op::time_events: return events_.time(call, request.get<wire::TimeEvents>());
    case Op::queue_function: {
      const auto [stream, function] = request.get<wire::QueueFunction>();
      const Issued operation =
          streams_.issue({Operation::Kind::host_function, call, streams_.find(call, stream)});
      return {.first = streams_.functions().queue(operation, function) ? 1U : 0U};
    }
    case Op::next_function: return streams_.next_function();
    default: throw std::runtime_error("the program sent an unknown request");
  }
}

Server::Answer Server::describe(const wire::Describe& request) {
  Buffer* buffer = buffers_.find(request.address);
  if (buffer != nullptr && request.is_for_kernels != 0) buffer->has_device_pointer = true;
  const bool is_live = buffer != nullptr && !buffer->freed_at;
  return {{.first = static_cast<wire::Word>(is_live ? buffer->memory : wire::Memory::pageable),
           .second = wire::kDeviceBytes - std::min(buffers_.bytes_in_use(), wire::kDeviceBytes)}};
}

// Each of these requests starts with the kernel's function.
Server::Answer Server::about_kernel(const wire::Header& call, support::MessageReader& request) {
  const auto function = support::unpacked<wire::Word>(request.rest());
  Kernel* kernel = modules_.kernel(function);
  if (kernel == nullptr)
    return {{function == 0 ? Status::invalid_function : Status::invalid_handle}};
  engine::KernelLimits& limits = kernel->limits;
  Answer answer;
  if (call.op == Op::inspect_kernel) {
    const compile::Resources& used = kernel->builds.resources();
    answer.more = packed(wire::Attributes{used.registers, used.local_bytes, used.static_shared,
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
    const bool uses_heap = kernel->builds.debug()->code().uses_heap;
    answer.reply.first = answer.reply.status == Status::success && uses_heap ? 1 : 0;
  }
  return answer;
}

Server::Answer Server::name_error(int error) {
  if (error_names_.empty()) error_names_ = error_names_of(compile::find_toolkit());
  const auto found = error_names_.find(error);
  return {{}, found == error_names_.end() ? "" : found->second};
}

// A process whose kernel has faulted gets no device again.
void Server::reset(const wire::Header& call) {
  streams_.wait(call, streams_.order().everything());
  if (fault_ != Status::success || unawaited_.fault != Status::success)
    fault_ = Status::devices_unavailable;
  streams_.destroy_all();
  events_.destroy_all();
  buffers_.release_all(call.trace);
  modules_.reset_variables();
  launcher_.device_reset();
  engine_.memory().heap_in_use() = 0;
}

// Kernels have ended by the time their launch returns, but only after a wait does the host get to
// see how they failed, and what they printed.
std::string Server::reveal() {
  Unawaited done = std::exchange(unawaited_, {});
  if (fault_ == Status::success) fault_ = done.fault;
  return std::move(done.printed);
}

}  // namespace clinic::runtime
