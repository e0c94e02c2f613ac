#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

namespace amble {

/// Checks a RapidCheck property on the same cases in every run.
template <class Property>
void expect_always(Property property) {
  rc::detail::TestParams settings;
  settings.seed = 1;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), settings);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

inline std::size_t any_below(std::size_t bound) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, bound));
}

}  // namespace amble
