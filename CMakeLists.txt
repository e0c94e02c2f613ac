cmake_minimum_required(VERSION 3.22)
project(amble VERSION 0.1.0 DESCRIPTION "Turns a network's nodes into vectors" LANGUAGES CXX)

option(AMBLE_BUILD_PYTHON "Build the Python module" OFF)
option(AMBLE_BUILD_TESTS "Build the tests" OFF)
option(AMBLE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${AMBLE_WERROR}>:-Werror>)

include(cmake/build_settings.cmake)
include(cmake/dependencies.cmake)
amble_stop_if_missing()

file(GLOB_RECURSE amble_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(amble STATIC ${amble_sources})
add_library(amble::amble ALIAS amble)
target_compile_features(amble PUBLIC cxx_std_20)
target_compile_definitions(amble PRIVATE AMBLE_VERSION="${PROJECT_VERSION}")
target_include_directories(amble PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(amble PRIVATE ${amble_dependencies})
amble_precompile(amble <fmt/format.h>)

include(cmake/install.cmake)

if(AMBLE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
