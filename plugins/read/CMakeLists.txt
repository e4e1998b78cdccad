pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)
wardflow_plugin(read PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::DEFLATE)
add_subdirectory(gdal)
add_subdirectory(zip)
