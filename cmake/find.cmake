# Looks for libraries without stopping at the first that is missing, so that one message can name them all.
set(amble_missing)

macro(amble_find debian_package name)
  find_package(${name} QUIET ${ARGN})
  if(NOT ${name}_FOUND)
    list(APPEND amble_missing ${debian_package})
  endif()
endmacro()

macro(amble_find_by_pkg_config debian_package name module)
  if(PkgConfig_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  endif()
  if(NOT ${name}_FOUND)
    list(APPEND amble_missing ${debian_package})
  endif()
endmacro()

function(amble_stop_if_missing)
  if(amble_missing)
    list(JOIN amble_missing " " packages)
    message(FATAL_ERROR "amble needs system packages that are not installed. On Debian or Ubuntu, run\n"
                        "    sudo apt-get install ${packages}\nand try again.")
  endif()
endfunction()
