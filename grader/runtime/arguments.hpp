// A launch's arguments, which give the buffers the names that findings use.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/modules.hpp"

namespace clinic::runtime {

class Arguments {
 public:
  // Names each buffer after the first parameter that points at its start.
  Arguments(std::string_view packed, const Kernel& kernel, Buffers& buffers);

  [[nodiscard]] const std::vector<std::vector<std::byte>>& bytes() const { return bytes_; }

  // Those that any argument points into, a struct's members included.
  [[nodiscard]] const std::vector<Buffer*>& buffers() const { return given_; }

  // Adds to a finding what the host knows of its element.
  void add_host_facts(check::Finding& finding) const;

 private:
  struct Pointer {
    std::string parameter;
    sim::Address value = 0;
  };

  void blame_pointer(check::Finding& finding, sim::Address address) const;

  Buffers& buffers_;
  std::vector<std::vector<std::byte>> bytes_;
  std::vector<Pointer> pointers_;
  std::vector<Buffer*> given_;
};

}  // namespace clinic::runtime
