# A toolchain file, which ./run copies into each conda environment that it makes: build with that environment.
set(conda_prefix ${CMAKE_CURRENT_LIST_DIR})
find_program(CMAKE_C_COMPILER NAMES gcc clang PATHS ${conda_prefix}/bin NO_DEFAULT_PATH)
find_program(CMAKE_CXX_COMPILER NAMES g++ clang++ PATHS ${conda_prefix}/bin NO_DEFAULT_PATH)
list(PREPEND CMAKE_PREFIX_PATH ${conda_prefix})
set(CMAKE_INSTALL_RPATH ${conda_prefix}/lib)

if(CMAKE_HOST_APPLE)
  set(CMAKE_OSX_SYSROOT macosx)
  # The environment has its own libc++, so the system's age does not matter.
  set(CMAKE_CXX_FLAGS_INIT -D_LIBCPP_DISABLE_AVAILABILITY)
else()
  # A cluster's own MPI needs libraries where this linker does not look.
  set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--allow-shlib-undefined)
endif()
