#include <algorithm>
#include <memory>
#include <optional>

#include "linalg/normalise.h"
#include "linalg/pca.h"
#include "methods/auto/parts.h"

namespace amble {
namespace {

class Joined {
 public:
  Joined(std::vector<Part> parts, std::size_t dimensions, const Control& control)
      : parts_(std::move(parts)), dimensions_(dimensions) {
    std::size_t together = 0;
    for (const Part& part : parts_) together += part.shape.dimensions;
    if (together <= dimensions) return;
    const std::size_t width = kernels::padded_width(together);
    const TallMatrix& any = parts_.front().rows;
    wide_ = {any.rows(), width, std::bind_front(&Joined::side_by_side, this, width), any.ranks()};
    rotation_.emplace(principal_axes(wide_, dimensions, 1, control), FactorShape::kFull);
  }
  Joined(const Joined&) = delete;
  Joined& operator=(const Joined&) = delete;
  ~Joined() = default;

  void read(std::size_t first, std::span<float> rows) const {
    while (!rows.empty()) {
      const std::size_t count = std::min(rows.size() / dimensions_, Rotation::kMostRows);
      const std::span<float> some = rows.first(count * dimensions_);
      rotation_ ? rotated(*rotation_, first, some) : side_by_side(dimensions_, first, some);
      for (std::size_t row = 0; row < count; ++row) normalise(some.subspan(row * dimensions_, dimensions_));
      first += count;
      rows = rows.subspan(some.size());
    }
  }

 private:
  // Each row has the parts' weighted rows, and then zeros up to `width`.
  void side_by_side(std::size_t width, std::size_t first, std::span<float> rows) const {
    const std::size_t count = rows.size() / width;
    std::ranges::fill(rows, 0.0F);
    std::size_t column = 0;
    for (const Part& part : parts_) {
      const std::span<float> own = thread_scratch(Scratch::kRow, count * part.rows.columns());
      part.rows.read(first, own);
      for (std::size_t row = 0; row < count; ++row) {
        kernels::add_scaled(&own[row * part.rows.columns()], static_cast<float>(part.shape.weight),
                            part.shape.dimensions, &rows[row * width + column]);
      }
      column += part.shape.dimensions;
    }
  }

  void rotated(const Rotation& rotation, std::size_t first, std::span<float> rows) const {
    const std::size_t count = rows.size() / dimensions_;
    const std::span<float> padded = thread_scratch(Scratch::kProduct, count * rotation.columns());
    rotation.apply(wide_, first, padded);
    for (std::size_t row = 0; row < count; ++row)
      std::copy_n(&padded[row * rotation.columns()], dimensions_, &rows[row * dimensions_]);
  }

  std::vector<Part> parts_;
  std::size_t dimensions_;
  TallView wide_ = {};
  std::optional<Rotation> rotation_;
};

}  // namespace

TallView join(std::vector<Part> parts, std::size_t dimensions, const Control& control) {
  const RowShare share = parts.front().rows.share();
  const auto joined = std::make_shared<const Joined>(std::move(parts), dimensions, control);
  return {share.rows(), dimensions, std::bind_front(&Joined::read, joined), share.ranks()};
}

}  // namespace amble
