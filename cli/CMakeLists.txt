# The command line is a library, so that the Python package's `amble` command is the same code.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(amble_cli STATIC ${sources})
target_include_directories(amble_cli PUBLIC .)
# Its time is spent in the library; optimising it further would only slow the build.
target_compile_options(amble_cli PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(amble_cli PUBLIC amble_frontend PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
amble_batch(amble_cli)

add_executable(amble_command main.cpp)
target_link_libraries(amble_command PRIVATE amble_cli)
set_target_properties(amble_command PROPERTIES OUTPUT_NAME amble RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS amble_command)
