# For `./run macos`. zig is Clang with the headers of macOS and of libc++. Nothing is linked, so the libraries' headers
# may come from their packages for Linux, and CMake need not know that this is another system.
set(prefix ${CMAKE_CURRENT_LIST_DIR}/../../build/conda/macos)
# Without -c, CMake links a trial program, for which zig first compiles all of libc++.
set(CMAKE_CXX_COMPILER ${prefix}/zig/ziglang/zig c++ --target=aarch64-macos -c)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_PREFIX_PATH ${prefix})
set(CMAKE_SKIP_RPATH ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
