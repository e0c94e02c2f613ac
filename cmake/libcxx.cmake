# For `./run libcxx`. conda-forge's libraries for Linux are compiled with libstdc++, so those that take or return
# standard types, or pass exceptions on, cannot be linked with libc++. fmt is used as headers, and the others are
# compiled here from the archives in build/libcxx/sources.
include(FetchContent)

set(CMAKE_CXX_FLAGS_LIBCXX "-O1 -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE")
add_compile_definitions(FMT_HEADER_ONLY)
set(CMAKE_CXX_STANDARD 20)
# An installed amble would depend on libraries that are not installed.
set(CMAKE_SKIP_INSTALL_RULES ON)

function(amble_compile_from_source package archive)
  file(GLOB path ${PROJECT_BINARY_DIR}/sources/${archive}_*.orig.tar.*z)
  FetchContent_Declare(${package} URL ${path} DOWNLOAD_EXTRACT_TIMESTAMP OFF EXCLUDE_FROM_ALL SYSTEM
                       OVERRIDE_FIND_PACKAGE)
  # They are not written to our warnings, and the tests spend little time in them.
  set(CMAKE_CXX_FLAGS_LIBCXX "-O0 -w")
  FetchContent_MakeAvailable(${package})
endfunction()

set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
set(CMAKE_WARN_DEPRECATED OFF CACHE BOOL "")
amble_compile_from_source(absl abseil)
amble_compile_from_source(GTest googletest)
amble_compile_from_source(rapidcheck rapidcheck)

set(TBB_TEST OFF CACHE BOOL "")
set(TBB_STRICT OFF CACHE BOOL "")
set(TBB_ENABLE_IPO OFF CACHE BOOL "")
set(BUILD_SHARED_LIBS ON)
amble_compile_from_source(TBB onetbb)
set(BUILD_SHARED_LIBS OFF)
# TBB's list of exported symbols names some that only libstdc++ has.
target_link_options(tbb PRIVATE LINKER:--undefined-version)
