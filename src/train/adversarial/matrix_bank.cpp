#include "train/adversarial/matrix_bank.h"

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
    : size_(count),
      table_(run, name, count * kernels::padded_width(dimensions), kernels::padded_width(dimensions),
             [&](Matrix& table) { fill_near_identity(table, dimensions, run.random(name)); }),
      transposed_(count * width(), width()) {
  for (std::size_t index = 0; index < count; ++index)
    kernels::transpose(matrix(index), width(), width(), transposed_.row(index * width()).data());
}

bool MatrixBank::sum_descent(std::size_t index, std::size_t begin, std::size_t end, UseLister list,
                             std::span<float> descent) const {
  // Joined into one list, since short ones would load and store the whole matrix for little.
  thread_local MatrixUses uses;
  uses.inputs.clear();
  uses.descents.clear();
  for (std::size_t task = begin; task < end; ++task) list(task, index, uses);
  if (uses.inputs.empty()) return false;
  std::ranges::fill(descent, 0.0F);
  kernels::add_outer_products(uses.inputs, uses.descents.data(), 0, width(), width(), descent.data());
  return true;
}

void MatrixBank::move(std::size_t index, std::size_t first, std::span<const float> descent,
                      const kernels::AdamRule& rule) {
  float* rows = table_.row(index * width() + first);
  table_.step(rows, descent, rule);
  kernels::transpose(rows, descent.size() / width(), width(), &transposed_.row(index * width())[first]);
}

void MatrixBank::step(std::size_t task_count, UseLister list, const kernels::AdamRule& rule) {
  // With few matrices and many tasks, a task for each matrix would leave most threads idle.
  const std::size_t parts = task_count / (2 * size_);
  if (parts > 1) return step_in_parts(task_count, parts, list, rule);
  parallel_for(size_, [&](std::size_t index) {
    thread_local Array<float> descent;
    descent.resize(width() * width());
    if (sum_descent(index, 0, task_count, list, descent)) move(index, 0, descent, rule);
  });
}

void MatrixBank::step_in_parts(std::size_t task_count, std::size_t parts, UseLister list,
                               const kernels::AdamRule& rule) {
  const std::size_t tasks = size_ * parts;
  if (partial_descents_.rows() < tasks) partial_descents_ = Matrix(tasks, width() * width());
  std::vector<char> used(tasks);
  parallel_for(tasks, [&](std::size_t task) {
    const std::size_t part = task % parts;
    used[task] =
        static_cast<char>(sum_descent(task / parts, part * task_count / parts,
                                      (part + 1) * task_count / parts, list, partial_descents_.row(task)));
  });
  parallel_blocks(size_ * width(), kernels::kLineFloats, [&](std::size_t begin, std::size_t end) {
    const std::size_t index = begin / width();
    std::span<float> sum;
    for (std::size_t task = index * parts; task < (index + 1) * parts; ++task) {
      if (used[task] == 0) continue;
      const auto part =
          partial_descents_.row(task).subspan(begin % width() * width(), (end - begin) * width());
      if (sum.empty()) {
        sum = part;
      } else {
        kernels::add_scaled(part.data(), 1, sum.size(), sum.data());
      }
    }
    if (!sum.empty()) move(index, begin % width(), sum, rule);
  });
}

}  // namespace amble
