pkg_check_modules(GMODULE REQUIRED IMPORTED_TARGET gmodule-no-export-2.0)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)

file(GLOB sources CONFIGURE_DEPENDS
  base/*.c value/*.c numeric/*.c numeric/*/*.c registry/*.c workflow/*.c run/*.c run/*/*.c)
add_library(wardflow SHARED ${sources})
target_include_directories(wardflow PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_options(wardflow PRIVATE -fno-semantic-interposition)
target_link_options(wardflow PRIVATE LINKER:-Bsymbolic-functions)
target_link_libraries(wardflow PRIVATE
  EngineInternals PkgConfig::GMODULE PkgConfig::YAML PkgConfig::CRYPTO PkgConfig::XXHASH
  Algebra Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(wardflow PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# For the engine's own parts, its command line and its tests. Plugins never see these.
add_library(EngineInternals INTERFACE)
target_include_directories(EngineInternals INTERFACE .)
target_link_libraries(EngineInternals INTERFACE PkgConfig::GLIB PkgConfig::JANSSON m)
target_compile_definitions(EngineInternals INTERFACE
  WF_VERSION="${PROJECT_VERSION}" WF_DATA_FROM_LIBRARY="../share/wardflow")

file(GLOB sources CONFIGURE_DEPENDS cli/*.c)
add_executable(wardflow_cli ${sources})
target_link_libraries(wardflow_cli PRIVATE wardflow EngineInternals PkgConfig::ZIP)
set_target_properties(wardflow_cli PROPERTIES
  OUTPUT_NAME wardflow RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
