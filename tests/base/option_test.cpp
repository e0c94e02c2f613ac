#include "amble/option.h"

#include <gmock/gmock.h>

#include "amble/error.h"
#include "amble/train_options.h"

namespace amble {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Option, ParsesEachKind) {
  std::optional<std::int64_t> count;
  std::vector<double> shares = {0.5};
  std::optional<std::vector<std::string>> paths;
  Option(count, "count", "").parse("12");
  Option(shares, "shares", "").parse("0.1, 0.9");
  Option(paths, "path", "").parse("a,b");
  Option(paths, "path", "").parse("c");
  EXPECT_EQ(count, 12);
  EXPECT_THAT(shares, ElementsAre(0.1, 0.9));
  EXPECT_THAT(paths, testing::Optional(ElementsAre("a,b", "c")));
}

TEST(Option, NamesItselfWhenRefusing) {
  double rate = 1;
  const Option option(rate, "learning_rate", "", {0, 2});
  EXPECT_THAT([&] { option.parse("3"); }, ThrowsMessage<InputError>(HasSubstr("learning_rate must be from")));
  EXPECT_THAT([&] { option.parse("fast"); }, ThrowsMessage<InputError>(HasSubstr("takes a number")));
  EXPECT_THROW(option.parse("nan"), InputError);
  EXPECT_EQ(rate, 1);
}

TEST(Option, ChecksFieldsThatWereSetDirectly) {
  EXPECT_EQ(checked(TrainOptions{.method = "DeepWalk"}).method, "deepwalk");
  EXPECT_THROW(checked(TrainOptions{.dimensions = 0}), InputError);
}

}  // namespace
}  // namespace amble
