#include "runtime/server.hpp"

#include <fmt/core.h>

#include <utility>

#include "report/wording/wording.hpp"
#include "runtime/crash.hpp"
#include "support/message.hpp"

namespace clinic::runtime {
namespace {

using wire::Op;
using wire::Status;

template <class T>
void append(std::string& bytes, const T& value) {
  bytes += support::MessageWriter().put(value).bytes();
}

}  // namespace

// A message, which comes from a program that may have trampled its own memory.
class Server::Request {
 public:
  explicit Request(std::string_view message) : rest_(message), call_(take<wire::Header>()) {
    call_.call[sizeof call_.call - 1] = '\0';
  }

  [[nodiscard]] const wire::Header& call() const { return call_; }

  template <class T>
  T take() {
    const T value = support::MessageReader(rest_).get<T>();
    rest_.remove_prefix(sizeof value);
    return value;
  }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  wire::Header call_;
};

Server::Server(const Settings& settings, const Built& built, Sites& sites, FindingLog& log)
    : sites_(sites),
      log_(log),
      modules_(built, buffers_, sites, log),
      launcher_(settings, engine_, buffers_, sites, log) {}

std::string Server::answer(std::string_view message) {
  std::optional<Answer> answer;
  try {
    Request request(message);
    if (!stopped_) answer = dispatch(request);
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
  std::string bytes;
  append(bytes, answer->reply);
  return bytes + answer->more;
}

Server::Answer Server::dispatch(Request& request) {
  const wire::Header& call = request.call();
  switch (call.op) {
    case Op::hello: buffers_.set_hosts_view(request.take<wire::Hello>().arena); break;
    case Op::add_module:
      request.take<wire::AddModule>();
      return {{.first = modules_.add_module(request.rest())}};
    case Op::add_kernel: {
      const auto kernel = request.take<wire::AddKernel>();
      modules_.add_kernel(kernel, request.rest());
      break;
    }
    case Op::add_variable: {
      const auto variable = request.take<wire::AddVariable>();
      return {{.first = modules_.add_variable(variable, request.rest())}};
    }
    case Op::allocate: return {buffers_.allocate(call, request.take<wire::Allocate>())};
    case Op::release: return {buffers_.release(call, request.take<wire::Release>())};
    case Op::describe: return describe(request.take<wire::Describe>());
    case Op::find_symbol:
      return {modules_.find_symbol(call, request.take<wire::FindSymbol>().symbol)};
    case Op::copy:
      return {copies_.copy(call, request.take<wire::Copy>(), fault_ != Status::success)};
    case Op::fill: return {copies_.fill(call, request.take<wire::Fill>())};
    case Op::inspect_kernel: return inspect(request.take<wire::InspectKernel>());
    case Op::list_parameters: return list_parameters(request.take<wire::ListParameters>());
    case Op::allow_shared: return allow_shared(request.take<wire::AllowShared>());
    case Op::launch: return launch(request);
    case Op::synchronise: return synchronise();
    case Op::error_seen: log_.error_seen(); break;
    case Op::reset:
      buffers_.release_all(call.trace);
      unawaited_.fault = fault_ = Status::success;
      break;
    case Op::lacking: {
      request.take<wire::Lacking>();
      const std::string where = report::on_line(sites_.find(call.trace).line, {});
      log_.give_up(fmt::format("The simulator does not support {}{}.", request.rest(),
                               where.empty() ? "" : ", which the program calls" + where));
    }
    case Op::touched: {
      const wire::Word address = request.take<wire::Touched>().address;
      const auto finding = touch_finding(buffers_, sites_, unawaited_, call, address);
      if (finding) log_.add(*finding);
      break;
    }
    case Op::crashed: crashed(request); break;
  }
  return {};
}

Server::Answer Server::describe(const wire::Describe& request) {
  const Buffer* buffer = buffers_.find(request.address);
  const bool is_live = buffer != nullptr && !buffer->freed_at;
  return {{.first = static_cast<wire::Word>(is_live ? buffer->memory : wire::Memory::pageable),
           .second = wire::kDeviceBytes - buffers_.bytes_in_use()}};
}

Server::Answer Server::inspect(const wire::InspectKernel& request) {
  const Kernel* kernel = modules_.kernel(request.function);
  if (kernel == nullptr) return {{.status = Status::invalid_function}};
  const auto& [registers, local_bytes, static_shared] = kernel->builds.resources();
  Answer answer;
  append(answer.more,
         wire::Attributes{registers, local_bytes, static_shared, kernel->limits.dynamic_shared,
                          kernel->limits.most_threads()});
  return answer;
}

Server::Answer Server::list_parameters(const wire::ListParameters& request) {
  const Kernel* kernel = modules_.kernel(request.function);
  if (kernel == nullptr) return {{.status = Status::invalid_function}};
  Answer answer;
  for (const wire::Word size : kernel->parameter_sizes) append(answer.more, size);
  return answer;
}

Server::Answer Server::allow_shared(const wire::AllowShared& request) {
  Kernel* kernel = modules_.kernel(request.function);
  if (kernel == nullptr) return {{.status = Status::invalid_function}};
  if (request.bytes > kernel->builds.limits(sim::kTarget.opt_in_shared_bytes).dynamic_shared) {
    return {{.status = Status::invalid_value}};
  }
  kernel->limits.dynamic_shared = request.bytes;
  return {};
}

Server::Answer Server::launch(Request& request) {
  const auto launch = request.take<wire::Launch>();
  Kernel* kernel = modules_.kernel(launch.function);
  if (kernel == nullptr) return {{.status = Status::invalid_function}};
  Answer answer{{launcher_.launch(request.call(), launch, *kernel, request.rest(), unawaited_)}};
  for (const Unawaited::Write& write : unawaited_.writes) append(answer.more, write.span);
  return answer;
}

Server::Answer Server::synchronise() {
  Unawaited done = std::exchange(unawaited_, {});
  if (fault_ == Status::success) fault_ = done.fault;
  return {{.first = static_cast<wire::Word>(fault_)}, std::move(done.printed)};
}

void Server::crashed(Request& request) {
  const wire::Word address = request.take<wire::Crashed>().address;
  std::vector<wire::Word> registers;
  while (!request.rest().empty()) registers.push_back(request.take<wire::Word>());
  if (const auto finding = device_memory_finding(buffers_, request.call(), address, registers)) {
    log_.add(*finding);
  } else {
    crash_ = request.call().trace;
  }
}

}  // namespace clinic::runtime
