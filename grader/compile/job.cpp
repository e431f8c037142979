#include "compile/job.hpp"

#include <algorithm>

#include "support/message.hpp"

namespace clinic::compile {

int virtual_arch(const Job& job) { return std::min(job.arch, sim::kTarget.arch); }

std::string packed(const Job& job) {
  support::MessageWriter out;
  out.put(job.tool).put(job.form).put(job.arch).put(job.minimal).put(job.limits);
  out.put_text(job.main).put_text(job.folder).put(job.headers.size());
  for (const File& header : job.headers) out.put_text(header.name).put_text(header.text);
  return out.bytes();
}

Job unpack_job(std::string_view bytes) {
  support::MessageReader in(bytes);
  Job job{.tool = in.get<Tool>(),
          .form = in.get<Form>(),
          .arch = in.get<int>(),
          .minimal = in.get<bool>(),
          .limits = in.get<Limits>(),
          .main = in.get_text(),
          .folder = in.get_text()};
  job.headers.resize(in.get<std::size_t>());
  for (File& header : job.headers) header = {in.get_text(), in.get_text()};
  return job;
}

std::string packed(const Outcome& outcome) {
  support::MessageWriter out;
  out.put(outcome.ending).put_text(outcome.log).put_text(outcome.ptx).put_text(outcome.cubin);
  return out.bytes();
}

Outcome unpack_outcome(std::string_view bytes) {
  support::MessageReader in(bytes);
  return {in.get<Outcome::Ending>(), in.get_text(), in.get_text(), in.get_text()};
}

}  // namespace clinic::compile
