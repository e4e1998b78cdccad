pkg_check_modules(ARPACK REQUIRED IMPORTED_TARGET arpack)
wardflow_plugin(eigen PkgConfig::ARPACK Algebra)
