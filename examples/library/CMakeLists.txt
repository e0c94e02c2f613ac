cmake_minimum_required(VERSION 3.22)
project(neighbours LANGUAGES CXX)

find_package(amble 0.2 REQUIRED)

add_executable(neighbours neighbours.cpp)
target_link_libraries(neighbours PRIVATE amble::amble)
