# The Sanitize and Races build types, and precompiled headers.
set(CMAKE_CXX_FLAGS_SANITIZE "-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all")
set(CMAKE_CXX_FLAGS_RACES "-Og -g1 -DNDEBUG -fsanitize=thread")

# ccache cannot cache what is compiled against a precompiled header, and saves more.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(amble_precompiles ON)
endif()

# Precompiles the commonest standard headers for a target, and the headers that follow its name.
function(amble_precompile target)
  if(amble_precompiles)
    target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map> <memory>
                              <optional> <span> <string> <variant> <vector> ${ARGN})
  endif()
endfunction()
