cmake_minimum_required(VERSION 4.4)
project(wardflow VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Workflow engine for small-area census analysis")

option(WARDFLOW_WERROR "Treat warnings as errors" OFF)
set(WARDFLOW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(least_GNU 16)
set(least_Clang 22)
if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${least_${CMAKE_C_COMPILER_ID}}")
  message(FATAL_ERROR "wardflow needs GCC ${least_GNU} or Clang ${least_Clang}, but "
    "${CMAKE_C_COMPILER} is version ${CMAKE_C_COMPILER_VERSION}. See docs/installing.md.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
# No fused or reordered arithmetic, so that every instruction set gives the same bits.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wvla
  -Wstrict-prototypes -Wno-missing-field-initializers $<$<BOOL:${WARDFLOW_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed)
if(WARDFLOW_SANITIZE)
  add_compile_definitions(WF_NO_CLONES)
  add_compile_options(-g1 -fsanitize=${WARDFLOW_SANITIZE} -fno-sanitize-recover=all)
  # An empty list is a null pointer and a count of 0; Clang alone objects to adding the two.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
  # The runtime must find C++'s exceptions at the start, though GDAL is loaded later.
  add_link_options(-fsanitize=${WARDFLOW_SANITIZE}
    LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state)
  if(WARDFLOW_SANITIZE MATCHES fuzzer)
    add_compile_options(-fsanitize-coverage-allowlist=${PROJECT_SOURCE_DIR}/tests/fuzz/parsers.txt)
  elseif(WARDFLOW_SANITIZE MATCHES thread)
    add_compile_definitions(WF_SHARE_EVERY_LOOP)
  endif()
endif()

# conda's LDFLAGS would put an installed libwardflow ahead of this build's. The option goes in a
# file so that no shell or generator expands the $.
if(CMAKE_EXE_LINKER_FLAGS MATCHES "-rpath")
  file(WRITE ${PROJECT_BINARY_DIR}/own-library.txt "-Wl,-rpath,$ORIGIN/../lib")
  string(PREPEND CMAKE_EXE_LINKER_FLAGS "\"@${PROJECT_BINARY_DIR}/own-library.txt\" ")
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
# As a shared library it binds thousands of symbols at every start.
find_library(LAPACKE_LIBRARY NAMES liblapacke.a lapacke REQUIRED)
add_library(Algebra INTERFACE)
target_link_libraries(Algebra INTERFACE ${LAPACKE_LIBRARY} PkgConfig::OPENBLAS)

add_subdirectory(engine)
add_subdirectory(plugins)

# The build tree has the shape of an installation, so the program finds its parts in one way.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/wardflow)
foreach(folder workflows lua examples)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/wardflow/${folder} SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION share/wardflow)
endforeach()
add_subdirectory(engine/package)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
