# Each NAME.cpp here is the libFuzzer program fuzz_NAME, whose first inputs are in seeds/NAME.
file(GLOB targets CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ../src/base/*.cpp ../src/graph/*.cpp ../src/io/*.cpp
     ../src/kernels/simd.cpp)
# It parses nothing, and would bring in the trainer.
list(FILTER parsers EXCLUDE REGEX "save_walks")

if(NOT AMBLE_FUZZ)
  # Never built, but it gives clang-tidy the compile commands.
  add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${targets})
  target_include_directories(fuzz_sources PRIVATE ../src)
  target_link_libraries(fuzz_sources PRIVATE amble ${amble_dependencies})
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "libFuzzer comes with clang: configure with -DCMAKE_CXX_COMPILER=clang++")
endif()

add_library(fuzzed_parsers STATIC ${parsers})
target_include_directories(fuzzed_parsers PUBLIC ../include ../src)
target_compile_definitions(fuzzed_parsers PUBLIC AMBLE_VERSION="${PROJECT_VERSION}" _GLIBCXX_ASSERTIONS)
target_compile_options(fuzzed_parsers PUBLIC -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                                             -fno-sanitize-recover=all)
target_link_options(fuzzed_parsers PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzzed_parsers PUBLIC ${amble_dependencies})

amble_batch(fuzzed_parsers io io/graph "base|graph")

add_custom_target(fuzzers)
foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzzed_parsers)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
