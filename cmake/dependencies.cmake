# Finds the libraries that amble links, and lists their targets in amble_dependencies. Installed too, for
# find_package(amble). ./run reads the Debian packages' names from the amble_find lines.
include(${CMAKE_CURRENT_LIST_DIR}/find.cmake)

amble_find(libabsl-dev absl)
amble_find(libeigen3-dev Eigen3)
amble_find(libfast-float-dev FastFloat)
amble_find(libfmt-dev fmt)
amble_find(libhwy-dev hwy)
amble_find(libicu-dev ICU COMPONENTS uc data)
amble_find(nlohmann-json3-dev nlohmann_json)
amble_find(libpugixml-dev pugixml)
amble_find(libtbb-dev TBB)
amble_find(zlib1g-dev ZLIB)
amble_find(pkg-config PkgConfig)
amble_find_by_pkg_config(libxxhash-dev amble_xxhash libxxhash)
amble_find_by_pkg_config(libzip-dev amble_zip libzip)
amble_find_by_pkg_config(libzstd-dev amble_zstd libzstd)

set(amble_dependencies
    absl::flat_hash_map absl::flat_hash_set absl::function_ref absl::strings absl::time
    Eigen3::Eigen FastFloat::fast_float fmt::fmt hwy::hwy ICU::uc ICU::data
    nlohmann_json::nlohmann_json pugixml::pugixml TBB::tbb ZLIB::ZLIB
    PkgConfig::amble_xxhash PkgConfig::amble_zip PkgConfig::amble_zstd)
