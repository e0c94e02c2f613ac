#include "linalg/tall_matrix.h"

#include <algorithm>
#include <array>

#include "base/threads.h"
#include "kernels/neural.h"
#include "linalg/standardiser.h"

namespace amble {
namespace {

constexpr std::size_t kBlock = 128;

}  // namespace

std::span<float> thread_room(std::size_t which, std::size_t floats) {
  thread_local std::array<Array<float>, 2> rooms;
  if (rooms[which].size() < floats) rooms[which].resize(floats);
  return {rooms[which].data(), floats};
}

void Bfloat16Matrix::assign(const Matrix& matrix) {
  parallel_blocks(rows_, kBlock, [&](std::size_t begin, std::size_t end) {
    write(begin, matrix.values().subspan(begin * columns_, (end - begin) * columns_));
  });
}

void Bfloat16Matrix::fill_gaussian(Random random) {
  parallel_blocks(rows_, kBlock, [&](std::size_t begin, std::size_t end) {
    const std::span<float> block = thread_room(0, (end - begin) * columns_);
    kernels::fill_gaussian(random.stream(begin).bits(), block);
    write(begin, block);
  });
}

void Bfloat16Matrix::change_rows(absl::FunctionRef<void(std::size_t, std::span<float>)> edit) {
  parallel_blocks(rows_, kBlock, [&](std::size_t begin, std::size_t end) {
    const std::span<float> block = thread_room(0, (end - begin) * columns_);
    read(begin, block);
    for (std::size_t index = begin; index < end; ++index)
      edit(index, block.subspan((index - begin) * columns_, columns_));
    write(begin, block);
  });
}

void Bfloat16Matrix::standardise(std::span<const std::uint8_t> groups, std::size_t group_count) {
  const auto group = [&](std::size_t index) { return groups.empty() ? std::size_t{0} : groups[index]; };
  Standardiser standardiser =
      Standardiser::in_parallel(group_count, columns_, rows_, [&](std::size_t index, Standardiser& seen) {
        if (group(index) >= group_count) return;
        const std::span<float> values = thread_room(0, columns_);
        read(index, values);
        seen.see(values, group(index));
      });
  // Well above the spread that rounding gives to equal rows.
  standardiser.settle(2e-4);
  change_rows([&](std::size_t index, std::span<float> values) {
    if (group(index) >= group_count) return;
    const std::span<float> kept = thread_room(1, columns_);
    std::ranges::copy(values, kept.begin());
    std::ranges::fill(values, 0.0F);
    standardiser.add(kept, group(index), 1, values);
  });
}

}  // namespace amble
