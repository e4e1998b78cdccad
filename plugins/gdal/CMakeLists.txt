# Not a plugin: GDAL is slow to load, so plugins link GdalLoader, which opens this module on demand.
pkg_check_modules(GDAL REQUIRED IMPORTED_TARGET gdal>=3.4)
pkg_check_modules(GMODULE REQUIRED IMPORTED_TARGET gmodule-no-export-2.0)
wardflow_plugin(gdal PkgConfig::GDAL PkgConfig::GLIB)
set_target_properties(gdal_plugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/wardflow/modules)
target_include_directories(gdal_plugin PRIVATE loader)

add_library(GdalLoader STATIC loader/gdal_module.c)
set_target_properties(GdalLoader PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(GdalLoader PUBLIC loader)
target_link_libraries(GdalLoader PRIVATE wardflow PkgConfig::GMODULE ${CMAKE_DL_LIBS})
add_dependencies(GdalLoader gdal_plugin)
