#pragma once

#include <cstddef>
#include <cstdint>

namespace amble {

// docs/input.md states these.
inline constexpr std::uint64_t kMaxNodes = 4'000'000'000;
inline constexpr std::size_t kMaxTypes = 65'000;
/// With their inverses, they still fit a RelationIndex.
inline constexpr std::size_t kMaxRelations = 32'000;
inline constexpr std::size_t kMaxFeatureColumns = std::size_t{1} << 24U;
inline constexpr std::size_t kMaxIdBytes = std::size_t{64} << 10U;
inline constexpr std::size_t kMaxTextBytes = std::size_t{16} << 20U;
inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20U;

}  // namespace amble
