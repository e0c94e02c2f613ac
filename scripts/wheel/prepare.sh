#!/usr/bin/env bash
# Makes build/conda/wheel, the environment that builds and repairs wheels: prepare.sh PYTHON_VERSION
set -euo pipefail
cd "$(dirname "$0")/../.."
. scripts/packages.sh

if [ "$(uname)" = Darwin ]; then
  system=delocate
else
  # The sysroot is the glibc that is compiled against, and so the oldest on which the wheel runs.
  system="sysroot_linux-$(uname -m | sed s/x86_64/64/)=2.28 auditwheel patchelf py-lief"
fi
# shellcheck disable=SC2046,SC2086
conda_environment wheel $(conda_compiler) $(conda_libraries) "python=$1" nanobind pip scikit-build-core wheel $system
