#include "train/adversarial/path_cache.h"

#include <algorithm>
#include <cmath>

#include "kernels/simd.h"

namespace amble {

PathCache::PathCache(std::size_t nodes, std::size_t width, std::size_t relation_count,
                     std::size_t longest_path)
    : base_(static_cast<std::uint32_t>(relation_count + 1)) {
  if (bytes(nodes, width) == 0 || std::pow(base_, longest_path) > 0x1p32) return;
  codes_.resize(nodes);
  rows_ = Matrix(nodes * kPaths, width);
}

std::uint64_t PathCache::bytes(std::size_t nodes, std::size_t width) {
  constexpr std::size_t kMostBytes = std::size_t{32} << 20U;
  const std::size_t rows = nodes * kPaths * width * sizeof(float);
  return rows > kMostBytes ? 0 : rows + nodes * sizeof(Codes);
}

PathCache::Place PathCache::find(NodeIndex node, std::span<const RelationIndex> relations) {
  if (codes_.empty()) return {nullptr, false};
  std::uint32_t code = 0;
  for (const RelationIndex relation : relations) code = code * base_ + relation + 1;
  Codes& codes = codes_[node];
  // A sum, since an early exit would be mispredicted.
  std::uint32_t past = 0;
  for (std::uint32_t place = 0; place < kPaths; ++place) past += codes[place] == code ? place + 1 : 0;
  const std::size_t place = past > 0 ? past - 1 : std::ranges::find(codes, 0U) - codes.begin();
  if (place == kPaths) return {nullptr, false};
  codes[place] = code;
  float* row = rows_.row(std::size_t{node} * kPaths + place).data();
  kernels::prefetch_row(row, rows_.columns());
  return {row, past > 0};
}

void PathCache::clear() {
  std::ranges::fill(codes_, Codes());
}

}  // namespace amble
