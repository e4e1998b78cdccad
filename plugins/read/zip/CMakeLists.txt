pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
wardflow_module(zip PkgConfig::ZIP PkgConfig::EXPAT PkgConfig::DEFLATE PkgConfig::GLIB)
