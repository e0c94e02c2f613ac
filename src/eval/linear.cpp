#include "eval/linear.h"

#include <linear.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <mutex>

#include "base/threads.h"

namespace amble {
namespace {

/// After its numbers a row has the constant feature of the bias, and an end mark.
constexpr std::size_t kExtraFeatures = 2;

// Only the primal solvers are repeatable: the others draw from the global rand().
parameter settings_for(LinearLoss loss) {
  const bool logistic = loss == LinearLoss::kLogistic;
  parameter settings{};
  settings.solver_type = logistic ? L2R_LR : L2R_L2LOSS_SVC;
  settings.C = logistic ? 10 : 1;
  settings.eps = 0.01;
#if LIBLINEAR_VERSION >= 240
  settings.regularize_bias = 1;
#endif
  return settings;
}

}  // namespace

Examples::Examples(std::size_t count, std::size_t dimensions,
                   absl::FunctionRef<void(std::size_t, std::span<float>)> fill)
    : dimensions_(dimensions), features_(count * (dimensions + kExtraFeatures)) {
  static std::once_flag silenced;
  std::call_once(silenced, [] { set_print_string_function([](const char* /*text*/) {}); });
  parallel_blocks(count, 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<float> values(dimensions);
    for (std::size_t row = begin; row < end; ++row) {
      fill(row, values);
      feature_node* feature = &features_[row * (dimensions + kExtraFeatures)];
      int index = 0;
      for (const float value : values) *feature++ = {++index, value};
      *feature++ = {++index, 1};
      *feature = {-1, 0};
    }
  });
}

Examples::~Examples() = default;

float Examples::fit(LinearLoss loss, std::span<const std::uint32_t> rows,
                    absl::FunctionRef<bool(std::uint32_t)> is_positive, std::span<float> weights) const {
  std::vector<feature_node*> inputs;
  std::vector<double> signs;
  for (const std::uint32_t row : rows) {
    // liblinear only reads them.
    inputs.push_back(const_cast<feature_node*>(&features_[row * (dimensions_ + kExtraFeatures)]));
    signs.push_back(is_positive(row) ? 1 : -1);
  }
  std::ranges::fill(weights, 0.0F);
  const auto positives = static_cast<std::size_t>(std::ranges::count(signs, 1));
  if (positives == 0) return -std::numeric_limits<float>::infinity();
  if (positives == rows.size()) return std::numeric_limits<float>::infinity();

  const problem task{static_cast<int>(rows.size()), static_cast<int>(dimensions_ + 1), signs.data(),
                     inputs.data(), 1};
  const parameter settings = settings_for(loss);
  const auto destroy = [](model* trained) { free_and_destroy_model(&trained); };
  const std::unique_ptr<model, decltype(destroy)> trained(::train(&task, &settings), destroy);
  const int positive = trained->label[0] == 1 ? 0 : 1;
  int feature = 0;
  for (float& weight : weights)
    weight = static_cast<float>(get_decfun_coef(trained.get(), ++feature, positive));
  return static_cast<float>(get_decfun_bias(trained.get(), positive));
}

}  // namespace amble
