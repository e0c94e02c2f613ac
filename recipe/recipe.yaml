# `./run conda` builds this with rattler-build. A test compares its versions with CMake's.
package:
  name: amble
  version: 0.2.0

source:
  path: ..

build:
  number: 0
  script:
    - if: osx
      then: export CXXFLAGS="$CXXFLAGS -D_LIBCPP_DISABLE_AVAILABILITY"
    - export CMAKE_BUILD_PARALLEL_LEVEL=$CPU_COUNT
    - $PYTHON -m pip install --no-build-isolation --no-deps .
  python:
    entry_points:
      - amble = amble.__main__:main

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake
    - ninja
    - pkg-config >=0.29
  host:
    - python
    - pip
    - nanobind >=2.5
    - scikit-build-core >=0.10
    - cli11 >=2.1
    - eigen >=3.4
    - fast_float >=3.9
    - fmt >=9.1
    - icu >=72
    - libabseil >=20220623
    - libhwy >=1.0.3
    - libzip >=1.7
    - nlohmann_json >=3.11
    - pugixml >=1.13
    - tbb-devel >=2021.8
    - xxhash >=0.8.1
    - zlib >=1.2.11
    - zstd >=1.5
  run:
    - python
    - numpy >=1.23
    - tqdm >=4.60
    - if: match(python, "<3.11")
      then: typing_extensions >=4.1

tests:
  - script:
      - python train_once.py
    files:
      recipe:
        - train_once.py

about:
  summary: Turns a network's nodes into vectors
  license: MIT
  license_file: LICENSE
