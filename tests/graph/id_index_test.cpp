#include "graph/id_index.h"

#include <gtest/gtest.h>

#include <map>

#include "base/random.h"

namespace amble {
namespace {

/// Numbers that fill a range, far ones, and texts that only look like them.
std::string any_id(Random& random) {
  const std::string number = std::to_string(random.below(3000));
  const std::vector<std::string> others = {"0" + number,        number + ":", "/" + number, number + "00000",
                                           number + "\xC3\xA9", "-" + number, number + " "};
  return random.below(4) > 0 ? number : others[random.below(others.size())];
}

TEST(IdIndex, NumbersIdsByFirstAppearanceWhereverItKeepsThem) {
  Random random(1);
  IdIndex index;
  std::map<std::string, NodeIndex> expected;
  for (int draw = 0; draw < 20'000; ++draw) {
    const std::string id = any_id(random);
    const auto [known, added] = expected.emplace(id, expected.size());
    ASSERT_EQ(index.find(id), added ? kNoNode : known->second) << id;
    ASSERT_EQ(index.add(id), known->second) << id;
  }
  for (const auto& [id, node] : expected) {
    const std::string_view text = id;
    NodeIndex found = kNoNode;
    index.find_all({&text, 1}, {&found, 1});
    ASSERT_EQ(found, node) << id;
  }
  std::vector<NodeIndex> found(2);
  index.find_numbered(std::vector<std::int64_t>{17, -17}, found);
  EXPECT_EQ(found, std::vector({expected.at("17"), kNoNode}));
}

}  // namespace
}  // namespace amble
