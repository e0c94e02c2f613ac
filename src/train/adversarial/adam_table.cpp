#include "train/adversarial/adam_table.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr std::string_view kMoment = "adam.";

}  // namespace

AdamTable::AdamTable(Run& run, const std::string& name, std::size_t rows, std::size_t width,
                     const std::function<void(Matrix&)>& fill)
    : values_(run.table(name, rows, width, fill)),
      means_(run.table(std::string(kMoment) + name + ".means", rows, width)),
      squares_(run.table(std::string(kMoment) + name + ".squares", rows, width)) {}

AdamTable::AdamTable(Run& run, const std::string& name, const Matrix& start, std::size_t dimensions,
                     std::size_t width)
    : AdamTable(run, name, start.rows(), width,
                [&](Matrix& table) { copy_columns(start, dimensions, table); }) {}

kernels::AdamRule AdamTable::rule(double rate, double lambda, std::uint64_t step) {
  const auto steps = static_cast<double>(step + 1);
  const double correction = std::sqrt(1 - std::pow(kernels::kAdamSquareDecay, steps)) /
                            (1 - std::pow(kernels::kAdamMeanDecay, steps));
  return {static_cast<float>(rate * correction), static_cast<float>(2 * lambda)};
}

void AdamTable::drop_moments(Run& run) {
  std::erase_if(run.state().parameters.tables,
                [](const auto& entry) { return entry.first.starts_with(kMoment); });
}

void AdamTable::step(float* first, std::span<const float> descent, const kernels::AdamRule& rule) const {
  const std::ptrdiff_t offset = first - values_.data();
  kernels::adam_step(descent.data(), descent.size(), rule, first, means_.data() + offset,
                     squares_.data() + offset);
}

void AdamTable::step(std::span<const GradientLog> logs, const kernels::AdamRule& rule) {
  sorter_.for_each_shard(logs, [&](const kernels::RowGradients& batch) {
    constexpr std::size_t kAhead = 6;
    std::size_t fetched = 0;
    thread_local std::vector<float> sum;
    for (std::size_t index = 0; index < batch.rows.size(); ++index) {
      const std::size_t ahead = std::min(index + kAhead, batch.rows.size() - 1);
      for (const Matrix* table : {&values_, &means_, &squares_})
        kernels::prefetch_row(table->data() + (batch.rows[ahead] - values_.data()), width());
      for (; fetched < batch.starts[ahead + 1]; ++fetched)
        kernels::prefetch_row(batch.gradients[fetched], width());
      const auto descent = [&](std::size_t at) {
        return reinterpret_cast<const float*>(batch.gradients[at]);
      };
      const float* total = descent(batch.starts[index]);
      for (std::size_t at = batch.starts[index] + 1; at < batch.starts[index + 1]; ++at) {
        if (total != sum.data()) sum.assign(total, total + width());
        kernels::add_scaled(descent(at), 1, width(), sum.data());
        total = sum.data();
      }
      step(batch.rows[index], {total, width()}, rule);
    }
  });
}

void UsedRows::open(GradientLog& log) {
  width_ = table_->width();
  rows_.resize(size());
  for (std::size_t number = 0; number < size(); ++number) {
    rows_[number] = table_->row(numbers_.keys()[number]);
    kernels::prefetch_row(rows_[number], width_);
  }
  log.reset(width_);
  descents_ = reinterpret_cast<float*>(log.append(rows_));
  std::fill_n(descents_, size() * width_, 0.0F);
}

void copy_columns(const Matrix& from, std::size_t count, Matrix& to) {
  parallel_blocks(from.rows(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row)
      std::ranges::copy(from.row(row).first(count), to.row(row).begin());
  });
}

}  // namespace amble
