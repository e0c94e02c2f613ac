#include "linalg/alignment.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "amble/array.h"
#include "base/memory.h"
#include "linalg/normalise.h"
#include "linalg/pca.h"

namespace amble {
namespace {

// The error of a rotation falls with the pairs per dimension, and is then far below the noise of any vector.
constexpr std::size_t kPairsPerDimension = 64;
constexpr int kReweightings = 3;
// A pair whose misfit is this many times the median has a quarter of the weight.
constexpr float kOutlyingMisfit = 4;
// Smaller misfits are rounding error.
constexpr float kLeastMisfit = 1e-5F;

std::size_t sample_size(std::size_t rows, std::size_t dimensions) {
  return std::min(rows, kPairsPerDimension * std::max<std::size_t>(dimensions, kPairsPerDimension));
}

float median_of(std::vector<float> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return values.empty() ? 1 : *middle;
}

/// In double precision, since another tool's numbers may have any magnitude.
double wide_length(std::span<const float> vector) {
  return std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0, std::plus(),
                                      [](double one, double other) { return one * other; }));
}

/// Rows of `columns` floats that start `stride` apart, padded to `width`.
TallView padded_view(const float* values, std::size_t rows, std::size_t stride, std::size_t columns,
                     std::size_t width) {
  return {rows, width, [=](std::size_t first, std::span<float> into) {
            std::ranges::fill(into, 0.0F);
            for (std::size_t row = 0; row < into.size() / width; ++row)
              std::copy_n(values + (first + row) * stride, columns, &into[row * width]);
          }};
}

}  // namespace

Alignment::Alignment(std::size_t rows, std::size_t dimensions)
    : dimensions_(dimensions), width_(kernels::padded_width(dimensions)) {
  require_memory(bytes(rows, dimensions), "aligning the vectors");
  pairs_ = Matrix(sample_size(rows, dimensions), 2 * width_);
}

std::uint64_t Alignment::bytes(std::size_t rows, std::size_t dimensions) {
  const std::size_t width = kernels::padded_width(dimensions);
  const std::size_t pairs = sample_size(rows, dimensions);
  return 2 * (pairs + std::min(rows, rows_in_block(dimensions))) * width * sizeof(float) +
         pca_bytes(pairs, 2 * width);
}

void Alignment::add_target(std::size_t row, std::span<const float> target) {
  if (is_zero(target)) return;
  // Reservoir sampling.
  const std::size_t place = ++target_count_ <= pairs_.rows() ? sampled_.size() : random_.below(target_count_);
  if (place >= pairs_.rows()) return;
  sampled_.resize(std::max(sampled_.size(), place + 1));
  sampled_[place] = row;
  std::ranges::copy(target, &pairs_.row(place)[width_]);
}

std::size_t Alignment::targets_needed(std::size_t rows) const {
  return std::min(dimensions_, (rows + 1) / 2);
}

// Leaves out the pairs whose row is zero.
void Alignment::take_sample(const RowSource& source) {
  std::vector<std::size_t> places(sampled_.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(places, {}, [&](std::size_t place) { return sampled_[place]; });
  auto next = places.begin();
  source.for_each_block([&](std::size_t first, std::span<const float> values) {
    for (; next != places.end() && (sampled_[*next] - first) * source.columns < values.size(); ++next)
      std::copy_n(&values[(sampled_[*next] - first) * source.columns], source.columns,
                  pairs_.row(*next).data());
  });
  std::size_t kept = 0;
  double own_lengths = 0;
  double target_lengths = 0;
  for (std::size_t place = 0; place < sampled_.size(); ++place) {
    const std::span<float> pair = pairs_.row(place);
    if (is_zero(pair.first(width_))) continue;
    own_lengths += wide_length(pair.first(width_));
    target_lengths += wide_length(pair.last(width_));
    normalise(pair.first(width_));
    normalise(pair.last(width_));
    if (kept < place) std::ranges::copy(pair, pairs_.row(kept).begin());
    sampled_[kept++] = sampled_[place];
  }
  sampled_.resize(kept);
  if (kept > 0) length_ratio_ = static_cast<float>(target_lengths / own_lengths);
}

std::vector<float> Alignment::misfits(const Control& control) const {
  std::vector<float> misfits(sampled_.size());
  rotate(padded_view(pairs_.data(), sampled_.size(), 2 * width_, width_, width_), rotation_,
         FactorShape::kFull, control, [&](std::size_t first, std::span<float> rows) {
           for (std::size_t row = 0; row < rows.size() / width_; ++row)
             misfits[first + row] =
                 1 - kernels::dot(&rows[row * width_], &pairs_.row(first + row)[width_], width_);
         });
  return misfits;
}

float Alignment::fit(const RowSource& source, const Control& control) {
  take_sample(source);
  // A pair counts by the square of its factor.
  std::vector<float> factors(sampled_.size(), 1);
  const TallView weighted = {sampled_.size(), 2 * width_, [&](std::size_t first, std::span<float> rows) {
                               std::copy_n(pairs_.row(first).data(), rows.size(), rows.data());
                               for (std::size_t row = 0; row < rows.size() / (2 * width_); ++row)
                                 scale(rows.subspan(row * 2 * width_, 2 * width_), factors[first + row]);
                             }};
  float median = 1;
  for (int round = 0; round <= kReweightings; ++round) {
    rotation_ = procrustes_rotation(weighted, dimensions_, control);
    const std::vector<float> found = misfits(control);
    median = median_of(found);
    const float outlying = kOutlyingMisfit * std::max(median, kLeastMisfit);
    std::ranges::transform(found, factors.begin(), [&](float misfit) { return 1 / (1 + misfit / outlying); });
  }
  pairs_ = Matrix();
  return 1 - median;
}

void Alignment::match_lengths() {
  scale(rotation_.values(), length_ratio_);
}

RowSource Alignment::turned(RowSource source, const Control& control) const {
  const std::size_t rows = source.rows;
  return {rows, dimensions_,
          [this, &control, source = std::move(source), block = std::make_shared<Array<float>>()](
              std::size_t begin, std::size_t end) {
            const std::size_t size = (end - begin) * dimensions_;
            if (block->size() < size) block->resize(size);
            const float* values = source.read(begin, end).data();
            rotate(padded_view(values, end - begin, source.columns, source.columns, width_), rotation_,
                   FactorShape::kFull, control, [&](std::size_t first, std::span<float> turned) {
                     for (std::size_t row = 0; row < turned.size() / width_; ++row)
                       std::copy_n(&turned[row * width_], dimensions_,
                                   &(*block)[(first + row) * dimensions_]);
                   });
            return std::span<const float>(block->data(), size);
          }};
}

}  // namespace amble
