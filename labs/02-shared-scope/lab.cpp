#include <string>

#include "lab/author.hpp"

namespace clinic::lab {
namespace {

void search(Setup& setup, const std::string& text, const std::string& word) {
  std::vector<int> found(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    found[i] = text[i] == word[0] && text.compare(i, word.size(), word) == 0 ? 1 : 0;
  }
  setup.input("text", std::vector(text.begin(), text.end()));
  setup.scalar("n", static_cast<int>(text.size()));
  setup.input("word", std::vector(word.begin(), word.end()));
  setup.scalar("m", static_cast<int>(word.size()));
  setup.output("found", found).per_block(setup.block_size());
  setup.dynamic_shared(setup.block_size() + static_cast<int>(word.size()) - 1);
}

// The word lies at both ends and across block boundaries, among copies with one bit wrong.
Maker planted(int m, int low, int high) {
  return [=](Setup& setup) {
    Random& random = setup.random();
    const auto letters = [&](int count) {
      const std::vector<int> values = setup.ints(count, low, high);
      return std::string(values.begin(), values.end());
    };
    const int n = setup.threads() - random.pick({0, random.between(0, setup.block_size() - 1)});
    const std::string word = letters(m);
    std::string text = letters(n);
    const auto plant = [&](int at) {
      if (at >= 0) word.copy(&text[at], n - at);
    };
    for (int at = 0; at < n; at += random.between(m, 2 * m + 8)) {
      plant(at);
      const int spoilt = at + random.pick({0, m - 1, random.between(0, m - 1)});
      if (spoilt < n && !random.one_in(3)) text[spoilt] ^= 1 << random.between(0, 7);
    }
    for (int edge = setup.block_size(); edge < n; edge += setup.block_size()) {
      plant(edge - random.pick({1, random.between(1, m)}));
    }
    plant(n - m + (m > 1 && random.one_in(3) ? 1 : 0));
    search(setup, text, word);
  };
}

// One copy of the word for each of its bytes, with that byte wrong.
Maker near_misses(int m) {
  return [=](Setup& setup) {
    const std::vector<int> letters = setup.ints(m, 'a', 'z');
    const std::string word(letters.begin(), letters.end());
    std::string text;
    for (int k = 0; k < m; ++k) text += std::string(word).replace(k, 1, "#");
    search(setup, text + word, word);
  };
}

Maker all_alike(int m) {
  return
      [=](Setup& setup) { search(setup, std::string(setup.threads(), 'a'), std::string(m, 'a')); };
}

Maker word_at(int at) {
  return [=](Setup& setup) {
    search(setup, std::string(at, '.') + "cuda" + std::string(764 - at, '.'), "cuda");
  };
}

void cases(Plan& plan) {
  Random& random = plan.random();
  for (const int at : {509, 508, 510, 511}) plan.reported({3, 256}, word_at(at));

  for (const Shape& shape : ordinary_shapes(random, Blocks::one_dimension)) {
    plan.ordinary(shape, planted(random.between(2, 12), 'a', random.pick({'b', 'z'})));
  }
  for (const Shape& shape : edge_shapes(random, Blocks::one_dimension)) {
    plan.edge(shape, planted(random.pick({1, 2, 31, 32, random.between(3, 30)}), -128, 127));
    if (shape.threads() < 100) plan.edge(shape, planted(random.between(1, 32), -1, 0));
    if (shape.block.x % 512 == 0 || shape.block.x < 5) plan.edge(shape, all_alike(32));
  }
  for (int m = 1; m <= 32; ++m) plan.edge({blocks_for(m * m + m, 20), 20}, near_misses(m));
  // Words that overlap themselves, in a text that has every run of seven of their two letters.
  std::string runs;
  for (int i = 0; i < 128 * 7; ++i) runs += "ab"[(i / 7) >> (i % 7) & 1];
  for (const std::string word : {"aaa", "aaab", "aabaa", "abab", "abaab", "aabaab"}) {
    plan.edge({7, 128}, [=](Setup& setup) { search(setup, runs, word); });
  }
  // Whatever byte a kernel pads the text's end with, some word ends in it.
  for (int pad = 0; pad < 256; ++pad) {
    plan.edge({1, 5}, [=](Setup& setup) { search(setup, "cuda", {'a', static_cast<char>(pad)}); });
  }
  plan.edge({1, 1}, all_alike(1));
  for (const int n : telling_sizes(64, 128)) {
    plan.edge({blocks_for(n, 64), 64},
              [=](Setup& setup) { search(setup, std::string(n, 'a'), "aaa"); });
  }

  for (const auto& [block, m] : {std::pair{256, 8}, {64, 32}, {8, 32}, {8, 2}, {1024, 3}}) {
    plan.budget({3, block}, all_alike(m), block_reads("text", 2 * (block + m - 1)));
  }
  for (const int most : {40, 200, 1000}) {
    const int block = random.between(most / 5, most);
    const int m = random.between(3, 32);
    plan.budget({random.between(2, 9), block}, most == 200 ? planted(m, 'a', 'b') : all_alike(m),
                block_reads("text", 2 * (block + m - 1)));
  }
  plan.scale({274, 256}, {8193, 256}, planted(3, 'a', 'z'));
}

const Registration kLab({
    .id = "02-shared-scope",
    .title = "Whose shared memory is it?",
    .kernel = {"find_word", "const char* text, int n, const char* word, int m, int* found"},
    .bug = Kind::uninitialized,
    .budget = "a block of 8 or more threads reads at most 2 * (blockDim.x + m - 1) bytes of text.",
    .cases = cases,
    .ranges = {{"blockDim", 1, 1024},
               any<signed char>("text"),
               {"n", 1},
               any<signed char>("word"),
               {"m", 1, 32}},
});

}  // namespace
}  // namespace clinic::lab
