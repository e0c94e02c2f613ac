#include "train/adam_table.h"

#include <algorithm>
#include <cmath>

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
    constexpr std::size_t kAhead = 4;
    thread_local std::vector<float> sum;
    for (std::size_t index = 0; index < batch.rows.size(); ++index) {
      const std::ptrdiff_t ahead =
          batch.rows[std::min(index + kAhead, batch.rows.size() - 1)] - values_.data();
      for (const Matrix* table : {&values_, &means_, &squares_})
        kernels::prefetch_row(table->data() + ahead, width());
      const auto descent = [&](std::size_t at) {
        return reinterpret_cast<const float*>(batch.gradients[at]);
      };
      sum.assign(descent(batch.starts[index]), descent(batch.starts[index]) + width());
      for (std::size_t at = batch.starts[index] + 1; at < batch.starts[index + 1]; ++at) {
        kernels::add_scaled(descent(at), 1, width(), sum.data());
      }
      step(batch.rows[index], sum, rule);
    }
  });
}

float* append_descents(GradientLog& log, std::span<float* const> rows, std::size_t width) {
  auto* descents = reinterpret_cast<float*>(log.append(rows));
  std::fill_n(descents, rows.size() * width, 0.0F);
  return descents;
}

}  // namespace amble
