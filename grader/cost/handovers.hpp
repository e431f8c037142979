// Blocks that go in single file, each waiting for a word that the one before it writes. The
// simulator runs them in an order in which none has to wait, so the length of the file is worked
// out here.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <unordered_map>

namespace clinic::cost {

class Handovers {
 public:
  // A block that has waited stands behind the writer of what it waited for. But a word that it
  // wrote before it ever waited for it is a barrier's counter, at which all go on together.
  void waited(std::uint32_t block, std::uint64_t address) {
    if (wrote_first_.try_emplace({block, address}, false).first->second) return;
    const auto word = words_.find(address);
    const bool follows = word != words_.end() && word->second.block != block;
    std::uint32_t& place = places_[block];
    place = std::max(place, follows ? word->second.place + 1 : 1);
    longest_ = std::max(longest_, place);
  }

  // What a block has written before it waited, as to a scan's partial sum, lets the others go on
  // without it.
  void wrote(std::uint32_t block, std::uint64_t address) {
    wrote_first_.try_emplace({block, address}, true);
    const auto place = places_.find(block);
    const auto [word, is_new] = words_.try_emplace(address, Word{block, 0});
    if (!is_new && word->second.block == block) return;
    word->second = {block, place == places_.end() ? 0 : place->second};
  }

  [[nodiscard]] std::uint32_t longest() const { return longest_; }

 private:
  struct Word {
    std::uint32_t block = 0;
    std::uint32_t place = 0;
  };

  std::unordered_map<std::uint64_t, Word> words_;
  std::unordered_map<std::uint32_t, std::uint32_t> places_;              // by block
  std::map<std::pair<std::uint32_t, std::uint64_t>, bool> wrote_first_;  // by block and address
  std::uint32_t longest_ = 0;
};

}  // namespace clinic::cost
