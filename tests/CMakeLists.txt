find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# What every test program is compiled and linked with.
add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_settings INTERFACE AMBLE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
# Tests spend their time in the library; optimising them would only slow the build.
target_compile_options(test_settings INTERFACE -O0)
target_link_libraries(test_settings INTERFACE amble ${amble_dependencies} GTest::gmock GTest::gtest_main
                                              rapidcheck)

# Never built here (tests/install does that), but it gives clang-tidy the compile command.
add_library(library_example OBJECT EXCLUDE_FROM_ALL ../examples/library/neighbours.cpp)
target_link_libraries(library_example PRIVATE amble)

# Built on request: cmake --build build --target rounds
add_executable(rounds EXCLUDE_FROM_ALL ../bench/rounds.cpp)
target_include_directories(rounds PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rounds PRIVATE amble ${amble_dependencies})
set_target_properties(rounds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The tests of parallel code, for ThreadSanitizer. Other builds only give clang-tidy the compile commands.
file(GLOB threaded CONFIGURE_DEPENDS races/*.cpp)
add_executable(race_tests EXCLUDE_FROM_ALL ${threaded} io/file_sets_test.cpp)
target_link_libraries(race_tests PRIVATE test_settings)
if(CMAKE_BUILD_TYPE STREQUAL "Races")
  gtest_discover_tests(race_tests DISCOVERY_MODE PRE_TEST)
  return()
endif()

# One program for each folder, so that work on one part compiles only that part's tests.
# The first lends its precompiled headers to the others, so it must have no definition that they lack.
foreach(part graph base read kernels spectral sampling train methods io eval search groups)
  file(GLOB sources CONFIGURE_DEPENDS ${part}/*.cpp)
  if(sources)
    add_executable(${part}_tests ${sources})
    target_link_libraries(${part}_tests PRIVATE test_settings)
    amble_batch(${part}_tests)
    if(NOT first_program)
      set(first_program ${part}_tests)
      amble_precompile(${first_program} <fmt/format.h> <gmock/gmock.h> <gtest/gtest.h>)
    elseif(amble_precompiles)
      target_precompile_headers(${part}_tests REUSE_FROM ${first_program})
    endif()
    gtest_discover_tests(${part}_tests DISCOVERY_MODE PRE_TEST)
  endif()
endforeach()
target_link_libraries(base_tests PRIVATE amble_frontend)
