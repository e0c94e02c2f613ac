# Builds a wheel's modules with the environment that prepare.sh makes.
include(${CMAKE_CURRENT_LIST_DIR}/../../build/conda/wheel/toolchain.cmake)

# An old system's libstdc++ lacks parts of C++20, and its libgcc_s the helpers for 16-bit floats.
if(NOT CMAKE_HOST_APPLE)
  set(CMAKE_MODULE_LINKER_FLAGS_INIT -static-libstdc++)
  set(CMAKE_CXX_STANDARD_LIBRARIES_INIT -lgcc)
endif()
