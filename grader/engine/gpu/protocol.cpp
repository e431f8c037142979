#include "engine/gpu/protocol.hpp"

#include "support/message.hpp"

namespace clinic::engine::gpu {

using support::MessageReader;
using support::MessageWriter;

std::string packed(const GpuSurvey& survey) {
  MessageWriter out;
  out.put(survey.driver_version).put_text(survey.problem).put(survey.gpus.size());
  for (const GpuInfo& gpu : survey.gpus) out.put_text(gpu.name).put(gpu.arch);
  return out.bytes();
}

GpuSurvey unpack_survey(std::string_view bytes) {
  MessageReader in(bytes);
  GpuSurvey survey{.driver_version = in.get<int>(), .problem = in.get_text()};
  survey.gpus.resize(in.get<std::size_t>());
  for (GpuInfo& gpu : survey.gpus) gpu = {in.get_text(), in.get<int>()};
  return survey;
}

std::string packed(const Request& request) {
  MessageWriter out;
  out.put_text(request.cubin).put_text(request.kernel_name).put(request.timed).put(request.slot);
  out.put(request.launches.size());
  for (const PackedLaunch& launch : request.launches) {
    out.put(launch.shape)
        .put(launch.dynamic_shared)
        .put(launch.image_size)
        .put(launch.parameters.size());
    for (const Parameter& parameter : launch.parameters) {
      out.put(parameter.bits).put(parameter.is_offset);
    }
  }
  return out.bytes();
}

Request unpack_request(std::string_view bytes) {
  MessageReader in(bytes);
  Request request{in.get_text(), in.get_text(), in.get<bool>(), in.get<std::size_t>()};
  request.launches.resize(in.get<std::size_t>());
  for (PackedLaunch& launch : request.launches) {
    launch = {in.get<sim::Shape>(), in.get<std::uint32_t>(), in.get<std::size_t>()};
    launch.parameters.resize(in.get<std::size_t>());
    for (Parameter& parameter : launch.parameters) {
      parameter = {in.get<std::uint64_t>(), in.get<bool>()};
    }
  }
  return request;
}

std::string packed(const Reply& reply) {
  MessageWriter out;
  out.put(reply.error).put_text(reply.problem).put_text(reply.said).put(reply.spent);
  out.put(reply.needs).put(reply.traces.size());
  for (const LaunchLog& trace : reply.traces) out.put_text(trace.printed).put(trace.microseconds);
  return out.put_text(reply.trouble).bytes();
}

Reply unpack_reply(std::string_view bytes) {
  MessageReader in(bytes);
  Reply reply{in.get<int>(), in.get_text(), in.get_text(), in.get<bool>(), in.get<Needs>()};
  reply.traces.resize(in.get<std::size_t>());
  for (LaunchLog& trace : reply.traces) trace = {in.get_text(), in.get<float>()};
  reply.trouble = in.get_text();
  return reply;
}

}  // namespace clinic::engine::gpu
