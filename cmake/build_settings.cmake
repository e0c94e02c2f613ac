# The Sanitize and Races build types, and what makes a first build quick.
set(CMAKE_CXX_FLAGS_SANITIZE "-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all")
set(CMAKE_CXX_FLAGS_RACES "-Og -g1 -DNDEBUG -fsanitize=thread")

# With ccache, a build is one of many: each file is compiled alone, and no header is precompiled, which it cannot cache.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(amble_precompiles ON)
  if(NOT DEFINED AMBLE_UNITY)
    set(AMBLE_UNITY ON)
  endif()
endif()

# Compiles a target's files in batches, as one file each. Most of a file's time goes into the templates that it uses,
# and a batch instantiates them once. Each further argument is a pattern for one batch's paths within src, and the last
# that fits counts. Without any, the target is one batch.
function(amble_batch target)
  if(NOT AMBLE_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # One file's local name may hide another file's constant.
  target_compile_options(${target} PRIVATE -Wno-shadow $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local>)
  if(ARGN)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(pattern ${ARGN})
    string(MAKE_C_IDENTIFIER ${pattern} batch)
    foreach(source ${sources})
      file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/src ${source})
      if(path MATCHES "^(${pattern})")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${batch})
      endif()
    endforeach()
  endforeach()
endfunction()

# Precompiles the commonest standard headers for a target, and the headers that follow its name.
function(amble_precompile target)
  if(amble_precompiles)
    target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map> <memory>
                              <optional> <span> <string> <variant> <vector> ${ARGN})
  endif()
endfunction()
