# A user's project, which knows Talus only as an unpacked SDK.

cmake_minimum_required(VERSION 3.16)
project(game C CXX)

set(CMAKE_CXX_STANDARD 17)
find_package(talus 0.2 REQUIRED)
add_executable(game first.cpp)
target_link_libraries(game PRIVATE talus::talus)

add_executable(server first.c)
target_link_libraries(server PRIVATE talus::static)
