#include "train/matrix_bank.h"

#include <algorithm>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

void fill_near_identity(Matrix& table, std::size_t dimensions, Random random) {
  for (std::size_t index = 0; index < table.rows(); ++index) {
    const std::size_t diagonal = index % table.columns();
    if (diagonal >= dimensions) continue;
    for (float& value : table.row(index).first(dimensions)) value = (random.unit() - 0.5F) * 0.02F;
    table.row(index)[diagonal] += 1;
  }
}

}  // namespace

MatrixBank::MatrixBank(Run& run, const std::string& name, std::size_t count, std::size_t dimensions)
    : table_(run, name, count * kernels::padded_width(dimensions), kernels::padded_width(dimensions),
             [&](Matrix& table) { fill_near_identity(table, dimensions, run.random(name)); }),
      transposed_(count * width(), width()),
      descents_(worker_count(), width() * width()) {
  for (std::size_t index = 0; index < count; ++index) transpose(index);
}

void MatrixBank::transpose(std::size_t index) {
  kernels::transpose(matrix(index), width(), transposed_.row(index * width()).data());
}

void MatrixBank::step(std::span<const MatrixUse> uses, const kernels::AdamRule& rule) {
  std::vector<std::pair<std::uint32_t, const MatrixUse*>> sorted;
  for (const MatrixUse& use : uses) sorted.emplace_back(use.matrix, &use);
  std::ranges::sort(sorted);
  std::vector<std::size_t> starts;
  for (std::size_t use = 0; use < sorted.size(); ++use) {
    if (use == 0 || sorted[use].first != sorted[use - 1].first) starts.push_back(use);
  }
  starts.push_back(sorted.size());
  parallel_for(starts.size() - 1, [&](std::size_t used) {
    // Joined into one list, since short ones would load and store the whole matrix for little.
    std::vector<const float*> inputs;
    std::vector<const float*> result_descents;
    for (std::size_t use = starts[used]; use < starts[used + 1]; ++use) {
      const MatrixUse& products = *sorted[use].second;
      inputs.insert(inputs.end(), products.inputs.begin(), products.inputs.end());
      result_descents.insert(result_descents.end(), products.descents,
                             products.descents + products.inputs.size());
    }
    const std::span<float> descent = descents_.row(worker_index());
    std::ranges::fill(descent, 0.0F);
    kernels::add_outer_products(inputs, result_descents.data(), 0, width(), width(), descent.data());
    const std::size_t index = sorted[starts[used]].first;
    table_.step(table_.row(index * width()), descent, rule);
    transpose(index);
  });
}

}  // namespace amble
