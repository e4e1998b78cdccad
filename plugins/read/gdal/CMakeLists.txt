pkg_check_modules(GDAL REQUIRED IMPORTED_TARGET gdal>=3.4)
wardflow_module(gdal PkgConfig::GDAL PkgConfig::GLIB)
