pkg_check_modules(NLOPT REQUIRED IMPORTED_TARGET nlopt)
wardflow_plugin(segregation PkgConfig::GLIB PkgConfig::NLOPT)
