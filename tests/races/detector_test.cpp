#include <gtest/gtest.h>

#include <cstdlib>

#include "base/threads.h"

namespace amble {
namespace {

// If this fails, a clean run of the other tests shows nothing.
TEST(ThreadSanitizer, CatchesARaceBetweenTwoTasks) {
  const auto race = [] {
    int shared = 0;
    with_threads({.threads = 2}, [&] { parallel_for(2, [&](std::size_t /*task*/) { ++shared; }); });
    std::_Exit(shared);
  };
  EXPECT_DEATH(race(), "ThreadSanitizer: data race");
}

}  // namespace
}  // namespace amble
