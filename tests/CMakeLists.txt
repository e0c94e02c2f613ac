find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# One program for each folder, so that work on one part compiles only that part's tests.
foreach(part base graph read kernels sampling train methods io eval)
  file(GLOB sources CONFIGURE_DEPENDS ${part}/*.cpp)
  if(sources)
    add_executable(${part}_tests ${sources})
    target_include_directories(${part}_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_definitions(${part}_tests PRIVATE AMBLE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
    # Tests spend their time in the library; optimising them would only slow the build.
    target_compile_options(${part}_tests PRIVATE -O0)
    target_link_libraries(${part}_tests PRIVATE amble ${amble_dependencies} GTest::gmock GTest::gtest_main
                                                rapidcheck)
    gtest_discover_tests(${part}_tests DISCOVERY_MODE PRE_TEST)
  endif()
endforeach()
