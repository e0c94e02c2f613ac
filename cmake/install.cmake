# Installs the library, its headers and what find_package(amble) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/amble)
install(TARGETS amble EXPORT amble-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/amble TYPE INCLUDE)
install(EXPORT amble-targets NAMESPACE amble:: DESTINATION ${package_dir})
write_basic_package_version_file(amble-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/amble-config.cmake cmake/dependencies.cmake cmake/find.cmake
              ${PROJECT_BINARY_DIR}/amble-config-version.cmake
        DESTINATION ${package_dir})
