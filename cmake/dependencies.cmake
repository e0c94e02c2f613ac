# Finds the libraries that amble links, and lists their targets in amble_dependencies.
find_package(absl REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc data)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(amble_xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(amble_zstd REQUIRED IMPORTED_TARGET libzstd)

set(amble_dependencies
    absl::flat_hash_map absl::flat_hash_set absl::function_ref absl::strings
    Eigen3::Eigen FastFloat::fast_float fmt::fmt hwy::hwy ICU::uc ICU::data
    nlohmann_json::nlohmann_json pugixml::pugixml TBB::tbb ZLIB::ZLIB
    PkgConfig::amble_xxhash PkgConfig::amble_zstd)
