# Looks for libraries without stopping at the first that is missing, so that one message can name them all.
set(amble_missing)
set(amble_too_old)

# The version is compared here, since find_package would refuse a later major version of some libraries.
macro(amble_check name minimum debian_package)
  set(amble_version ${${name}_VERSION})
  if(NOT amble_version)
    set(amble_version ${${name}_VERSION_STRING})
  endif()
  if(NOT ${name}_FOUND)
    list(APPEND amble_missing ${debian_package})
  elseif(amble_version AND amble_version VERSION_LESS ${minimum})
    list(APPEND amble_too_old "${name} ${minimum} (found ${amble_version})")
  endif()
endmacro()

macro(amble_find name minimum debian_package conda_package)
  find_package(${name} QUIET ${ARGN})
  amble_check(${name} ${minimum} ${debian_package})
endmacro()

# Its target is PkgConfig::amble_MODULE.
macro(amble_find_by_pkg_config module minimum debian_package conda_package)
  if(PkgConfig_FOUND)
    pkg_check_modules(amble_${module} QUIET IMPORTED_TARGET ${module})
  endif()
  set(${module}_FOUND ${amble_${module}_FOUND})
  set(${module}_VERSION ${amble_${module}_VERSION})
  amble_check(${module} ${minimum} ${debian_package})
endmacro()

macro(amble_check_compiler id minimum name)
  if(CMAKE_CXX_COMPILER_ID STREQUAL ${id} AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS ${minimum})
    list(APPEND amble_too_old "${name} ${minimum} (found ${CMAKE_CXX_COMPILER_VERSION})")
  endif()
endmacro()

function(amble_stop_if_missing)
  set(remedy "In a clone, `./run build` or `./run wheel` fetches all that amble needs. See docs/install.md.")
  if(amble_too_old)
    list(JOIN amble_too_old "\n    " needs)
    message(FATAL_ERROR "amble needs at least\n    ${needs}\n${remedy}")
  elseif(amble_missing)
    list(JOIN amble_missing " " packages)
    message(FATAL_ERROR "amble needs system packages that are not installed. On Debian or Ubuntu, run\n"
                        "    sudo apt-get install ${packages}\nand try again. ${remedy}")
  endif()
endfunction()
