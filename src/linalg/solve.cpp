#include "linalg/solve.h"

#include <Eigen/Cholesky>

namespace amble {

void solve_definite(std::span<const double> matrix, std::size_t size, std::span<double> sides) {
  using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto rows = static_cast<Eigen::Index>(size);
  const Eigen::LLT<Eigen::MatrixXd> factors(Eigen::Map<const Eigen::MatrixXd>(matrix.data(), rows, rows));
  Eigen::Map<Rows> result(sides.data(), rows, std::ssize(sides) / rows);
  if (factors.info() == Eigen::Success) factors.solveInPlace(result);
  if (factors.info() != Eigen::Success || !result.allFinite()) result.setZero();
}

}  // namespace amble
