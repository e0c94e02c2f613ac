# Finds the libraries that amble links, and lists their targets in amble_dependencies. Installed too, for
# find_package(amble).
include(${CMAKE_CURRENT_LIST_DIR}/find.cmake)

# Each line gives a library, its oldest version, and its packages in Debian and in conda-forge. ./run reads them too.
amble_find(absl 20220623 libabsl-dev libabseil)
amble_find(Eigen3 3.4 libeigen3-dev eigen)
amble_find(FastFloat 3.9 libfast-float-dev fast_float)
amble_find(fmt 9.1 libfmt-dev fmt)
amble_find(hwy 1.0.3 libhwy-dev libhwy)
amble_find(ICU 72 libicu-dev icu COMPONENTS uc data)
amble_find(nlohmann_json 3.11 nlohmann-json3-dev nlohmann_json)
amble_find(pugixml 1.13 libpugixml-dev pugixml)
amble_find(TBB 2021.8 libtbb-dev tbb-devel)
amble_find(ZLIB 1.2.11 zlib1g-dev zlib)
amble_find(PkgConfig 0.29 pkg-config pkg-config)
amble_find_by_pkg_config(libxxhash 0.8.1 libxxhash-dev xxhash)
amble_find_by_pkg_config(libzip 1.7 libzip-dev libzip)
amble_find_by_pkg_config(libzstd 1.5 libzstd-dev zstd)

set(amble_dependencies
    absl::flat_hash_map absl::flat_hash_set absl::function_ref absl::strings absl::time
    Eigen3::Eigen FastFloat::fast_float fmt::fmt hwy::hwy ICU::uc ICU::data
    nlohmann_json::nlohmann_json pugixml::pugixml TBB::tbb ZLIB::ZLIB
    PkgConfig::amble_libxxhash PkgConfig::amble_libzip PkgConfig::amble_libzstd)
