execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_compile_options(_core PRIVATE -O2)
# nanobind's own sources are not written to our warnings.
target_compile_options(nanobind-static PRIVATE -w -O1)
target_link_libraries(_core PRIVATE amble_cli absl::flat_hash_set)
# Nothing of the library or of its dependencies may meet another package's copy in the same process.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
amble_precompile(_core <fmt/format.h> ${CMAKE_CURRENT_SOURCE_DIR}/src/bindings.h)
install(TARGETS _core LIBRARY DESTINATION amble COMPONENT python EXCLUDE_FROM_ALL)
