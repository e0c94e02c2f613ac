#include "linalg/tall_matrix.h"

#include <array>

#include "base/threads.h"
#include "kernels/neural.h"
#include "linalg/normalise.h"

namespace amble {
namespace {

// So many rows of floats stay in the second-level cache.
constexpr std::size_t kBlock = 64;

}  // namespace

std::span<float> thread_scratch(Scratch use, std::size_t floats) {
  thread_local std::array<Array<float>, 3> buffers;
  Array<float>& buffer = buffers[static_cast<std::size_t>(use)];
  if (buffer.size() < floats) buffer.resize(floats);
  return {buffer.data(), floats};
}

std::uint64_t thread_scratch_bytes(std::size_t columns) {
  // Blocks of up to 128 rows, as operand and product, and as much again for buffers that they outgrew.
  return worker_count() * 4 * 128 * columns * sizeof(float);
}

void TallMatrix::fill_gaussian(Random random, absl::FunctionRef<std::uint64_t(std::size_t)> key_of) {
  parallel_blocks(rows_, kBlock, [&](std::size_t begin, std::size_t end) {
    const std::span<float> block = thread_scratch(Scratch::kOperand, kBlock * columns_);
    for (std::size_t row = begin; row < end; ++row)
      kernels::fill_gaussian(random.stream(key_of(row)).bits(),
                             block.subspan((row - begin) * columns_, columns_));
    write(begin, block.first((end - begin) * columns_));
  });
}

void TallMatrix::edit_rows(absl::FunctionRef<void(std::size_t, std::span<float>)> edit) {
  parallel_blocks(rows_, kBlock, [&](std::size_t begin, std::size_t end) {
    const std::span<float> block = thread_scratch(Scratch::kOperand, (end - begin) * columns_);
    read(begin, block);
    for (std::size_t index = begin; index < end; ++index)
      edit(index, block.subspan((index - begin) * columns_, columns_));
    write(begin, block);
  });
}

void TallMatrix::normalise_rows() {
  edit_rows([](std::size_t /*index*/, std::span<float> row) { normalise(row); });
}

}  // namespace amble
