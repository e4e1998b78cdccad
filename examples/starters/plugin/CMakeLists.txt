cmake_minimum_required(VERSION 4.4)
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
project(starter LANGUAGES C)

# Finds the installed wardflow whose bin folder is on the PATH, or under CMAKE_PREFIX_PATH.
find_package(wardflow REQUIRED)
wardflow_add_plugin(starter starter.c)

enable_testing()
add_test(NAME starter COMMAND wardflow::program run ${PROJECT_SOURCE_DIR}/test.yaml
  --plugin $<TARGET_FILE:starter_plugin> --no-cache)
