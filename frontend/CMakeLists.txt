# What the command and Python share: option sets, results as records, files of every format, a report's facts.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(amble_frontend STATIC ${sources})
target_include_directories(amble_frontend PUBLIC .)
target_compile_definitions(amble_frontend PUBLIC AMBLE_VERSION="${PROJECT_VERSION}")
# Its time is spent in the library; optimising it further would only slow the build.
target_compile_options(amble_frontend PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(amble_frontend PUBLIC amble absl::strings fmt::fmt)
amble_batch(amble_frontend)
