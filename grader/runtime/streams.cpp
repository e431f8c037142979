#include "runtime/streams.hpp"

#include <fmt/core.h>

#include "report/wording/wording.hpp"

#include "runtime/profiling.hpp"

namespace clinic::runtime {
namespace {

using check::Fault;
using check::StreamName;
using wire::Status;

// No small number, which a program might pass by mistake, is a stream's handle.
constexpr wire::Word kFirstStreamHandle = 0x5'0000'0000;

constexpr std::uint64_t kMostSecondsBehindFunction = 30;

}  // namespace

Streams::Streams(Buffers& buffers, Sites& sites, FindingLog& log, Profiling* profiling)
    : buffers_(buffers),
      sites_(sites),
      log_(log),
      profiling_(profiling),
      races_(order_, [&buffers](sim::Address address) { return buffers.contents_at(address); }),
      streams_{{{StreamName::Kind::host}}, {{StreamName::Kind::legacy}}} {}

StreamId Streams::add(const Stream& stream) {
  streams_.push_back(stream);
  return order_.add_stream(stream.name.kind != StreamName::Kind::non_blocking);
}

wire::Reply Streams::create(const wire::Header& call, const wire::CreateStream& request) {
  const auto kind =
      request.is_non_blocking != 0 ? StreamName::Kind::non_blocking : StreamName::Kind::blocking;
  const wire::Word handle = kFirstStreamHandle + ++created_;
  alive_[handle] = add({{kind, created_}, call.trace, request});
  return {.first = handle};
}

wire::Reply Streams::describe(const wire::Header& call, wire::Word handle) {
  const wire::CreateStream& made = streams_[find(call, handle)].request;
  return {.first = made.is_non_blocking, .second = made.priority};
}

// Its work goes on, and the host does not wait for it.
wire::Reply Streams::destroy(const wire::Header& call, wire::Word handle) {
  refuse_in_host_function(call);
  return {alive_.erase(handle) != 0 ? Status::success : Status::invalid_handle};
}

void Streams::refuse_in_host_function(const wire::Header& call) {
  if (call.thread != wire::kFunctionThread) return;
  log_.add(
      buffers_.finding_at(call, check::Kind::wrong_result, Fault::call_in_host_function, nullptr));
  throw EarlyReply{{Status::not_permitted}};
}

StreamId Streams::find(const wire::Header& call, wire::Word handle) {
  refuse_in_host_function(call);
  if (handle == wire::kLegacyStream) return kLegacy;
  if (handle == wire::kPerThreadStream) {
    const auto [entry, is_new] = per_thread_.try_emplace(call.thread);
    if (is_new) entry->second = add({{StreamName::Kind::per_thread, per_thread_.size()}});
    return entry->second;
  }
  if (const auto found = alive_.find(handle); found != alive_.end()) return found->second;
  throw EarlyReply{{Status::invalid_handle}};
}

StreamId Streams::enter(const wire::Header& call, wire::Word handle) {
  if (handle != wire::kLegacyStream && handle != wire::kPerThreadStream &&
      !alive_.contains(handle)) {
    log_.add(buffers_.finding_at(call, check::Kind::wrong_result, Fault::no_stream, nullptr));
  }
  const StreamId stream = find(call, handle);
  const Operation* function = functions_.need(order_.next_in(stream));
  if (function == nullptr) {
    polls_behind_function_ = 0;
    return stream;
  }
  if (++polls_behind_function_ * wire::kPollMicroseconds > kMostSecondsBehindFunction * 1'000'000) {
    log_.give_up(fmt::format(
        "The simulator runs work when it is issued, so {}{} has to wait for the host function{}, "
        "which has not returned after {} seconds.",
        call.call, report::on_line(sites_.find(call.trace).line, {}),
        report::on_line(sites_.find(function->call.trace).line, {}), kMostSecondsBehindFunction));
  }
  throw EarlyReply{{.next = wire::Next::ask_later}};
}

Issued Streams::issue(Operation operation, Footprint footprint) {
  Issued issued = order_.issue(std::move(operation));
  for (const StreamConflict& conflict : races_.add(issued, std::move(footprint))) report(conflict);
  order_.return_from(issued);
  if (order_.finished().holds(order_.everything())) races_.forget(0, ~sim::Address{0});
  using enum check::StreamWork::Kind;
  const bool writes = issued->kind == copy ? issued->direction != wire::Direction::to_host
                                           : issued->kind == fill || issued->kind == release;
  changes_ += writes ? 1 : 0;
  has_waited_ |= issued->wait != HostWait::none;
  if (profiling_ != nullptr) profiling_->issued(*issued, sites_.find(issued->call.trace).line);
  return issued;
}

Issued Streams::wait(const wire::Header& call, const Clock& work, HostWait how) {
  refuse_in_host_function(call);
  if (functions_.need(work) != nullptr) throw EarlyReply{{.next = wire::Next::ask_later}};
  return issue({.kind = Operation::Kind::wait, .call = call, .wait = how, .follows = work});
}

Status Streams::query(const wire::Header& call, const Clock& work, bool& has_asked) {
  const bool is_ready =
      order_.has_waited_for(work) || (has_asked && functions_.need(work) == nullptr);
  has_asked = !is_ready;
  if (!is_ready) return Status::not_ready;
  wait(call, work);
  return Status::success;
}

wire::Reply Streams::wait_for_stream(const wire::Header& call, const wire::WaitForStream& request) {
  const StreamId stream = find(call, request.stream);
  if (request.is_query != 0)
    return {query(call, order_.next_in(stream), streams_[stream].has_asked)};
  wait(call, order_.next_in(stream));
  return {};
}

wire::Reply Streams::next_function() {
  const wire::Reply reply = functions_.next();
  has_waited_ |= reply.first != 0;
  return reply;
}

check::StreamWork Streams::work_of(const Operation& operation) {
  const Stream& stream = streams_[operation.stream];
  check::StreamWork work{operation.kind,
                         operation.kernel.empty() ? operation.call.call : operation.kernel,
                         sites_.find(operation.call.trace).line, stream.name};
  work.stream.created = sites_.find(stream.made_at).line;
  work.waits_only_before = operation.wait == HostWait::earlier_work;
  work.number = operation.number;
  return work;
}

check::StreamWork Streams::work_of(const StreamConflict::Side& side) {
  check::StreamWork work = work_of(*side.operation);
  work.action = side.use.action;
  if (side.use.line != 0) {
    work.inner_line = {side.operation->module->files.at(static_cast<int>(side.use.file)),
                       static_cast<int>(side.use.line)};
  }
  return work;
}

void Streams::report(const StreamConflict& conflict) {
  using Excuse = check::MissingWait::Excuse;
  const Operation& earlier = *conflict.earlier.operation;
  const Operation& later = *conflict.later.operation;
  check::MissingWait wait{work_of(conflict.earlier), work_of(conflict.later), conflict.excuse};
  if (later.kind == Operation::Kind::host_access && later.call.thread == wire::kFunctionThread &&
      functions_.running()) {
    const check::StreamWork function = work_of(*functions_.running()->operation);
    wait.later = {function.kind,   function.name,     function.line,
                  function.stream, wait.later.action, wait.later.line};
  }
  if (later.kind == Operation::Kind::host_access && wait.excuse == Excuse::none &&
      waits_among_arguments(log_.source().text_of(wait.later.line))) {
    wait.excuse = Excuse::wait_as_argument;
  }
  if (const Operation* call = order_.incidental_wait_for(earlier)) wait.incidental = work_of(*call);
  if (const auto& event_wait = streams_[later.stream].event_wait) {
    // A wait from before the earlier operation was hardly meant for it.
    const auto& [call, record] = *event_wait;
    if (call->number > earlier.number) {
      const check::StreamWork recorded = record ? work_of(*record) : check::StreamWork{};
      wait.early_event = {work_of(*call).line, recorded.line, recorded.stream};
    }
  }

  const Buffer* buffer = buffers_.find(conflict.address);
  check::Finding finding =
      buffers_.finding_at(later.call, check::Kind::race, Fault::missing_wait, buffer);
  finding.details = {"heap", "it"};
  if (buffer != nullptr)
    finding.details = {buffer->name(), buffer->value_at(conflict.address - buffer->region->start)};
  finding.sites.push_back(sites_.find(earlier.call.trace));
  // A lab's caller has no line, so the work that was left unfinished is blamed.
  if (!finding.line()) finding.sites.erase(finding.sites.begin());
  finding.missing_wait = wait;
  wait.excuse == Excuse::none ? log_.add(finding) : log_.note(finding);
}

}  // namespace clinic::runtime
