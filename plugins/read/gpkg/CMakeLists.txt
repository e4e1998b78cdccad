pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.36)
wardflow_module(gpkg PkgConfig::SQLITE PkgConfig::GLIB)
