# The command for mpirun and srun: the same library and command line, with the only code that knows MPI.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(amble_mpi ${sources})
target_include_directories(amble_mpi PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(amble_mpi PRIVATE amble_cli absl::function_ref MPI::MPI_CXX)
set_target_properties(amble_mpi PROPERTIES OUTPUT_NAME amble)
amble_batch(amble_mpi)
