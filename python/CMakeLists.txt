execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# _core is the bindings, and _command the package's `amble` command. src/shared is in both.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB shared_sources CONFIGURE_DEPENDS src/shared/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
nanobind_add_module(_command NB_SUPPRESS_WARNINGS NOMINSIZE src/command/module.cpp)
# nanobind's own sources are not written to our warnings.
target_compile_options(nanobind-static PRIVATE -w -O1)

add_library(amble_python STATIC ${shared_sources})
set_target_properties(amble_python PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(amble_python PUBLIC src)
target_compile_options(amble_python PUBLIC -O2)
target_link_libraries(amble_python PUBLIC amble_frontend nanobind-static)
# Nothing of the library or of its dependencies may meet another package's copy in the same process.
target_link_options(amble_python INTERFACE LINKER:--exclude-libs,ALL)

target_link_libraries(_core PRIVATE amble_python absl::flat_hash_set)
target_link_libraries(_command PRIVATE amble_python amble_cli)
foreach(target _core amble_python nanobind-static)
  amble_batch(${target})
endforeach()
install(TARGETS _core _command LIBRARY DESTINATION amble COMPONENT python EXCLUDE_FROM_ALL)
