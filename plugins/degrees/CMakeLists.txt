pkg_check_modules(NLOPT REQUIRED IMPORTED_TARGET nlopt)
wardflow_plugin(degrees PkgConfig::NLOPT)
