#include <gmock/gmock.h>

#include "amble/error.h"
#include "amble/wording.h"
#include "base/compose.h"

namespace amble {
namespace {

std::string in_brackets(const Mention& mention) {
  return fmt::format("<{}:{}>", mention.option, to_text(mention.value));
}

TEST(Message, KeepsOptionsApartFromUsersText) {
  const InputError inner(compose("{:>4} has no {}", 7, mention("walk_length", 40)));
  const InputError outer(
      compose("{}: {}; give {}", "--seed {}", inner.message(), mention("directed", false)));
  EXPECT_EQ(outer.message().spelled(in_brackets),
            "--seed {}:    7 has no <walk_length:40>; give <directed:false>");
  EXPECT_STREQ(outer.what(), "--seed {}:    7 has no walk_length = 40; give directed = false");
}

TEST(Message, SpellsValuesAsCppDoes) {
  EXPECT_EQ(mention("seed"), "seed");
  EXPECT_EQ(mention("columns", "größe,\"b\"\n"), R"(columns = "größe,\"b\"\n")");
  EXPECT_EQ(mention("metapath", std::vector<std::string>{"a,b", "c"}), R"(metapath = {"a,b", "c"})");
  EXPECT_EQ(mention("train", std::vector{0.1, 0.5}), "train = {0.1, 0.5}");
}

TEST(Message, OptionsSurviveJoiningAndEscaping) {
  const Message all = printable_message(joined({mention("p"), "a\nb", mention("q")}, ", "));
  EXPECT_EQ(all.spelled(in_brackets), "<p:>, a\\nb, <q:>");
}

}  // namespace
}  // namespace amble
