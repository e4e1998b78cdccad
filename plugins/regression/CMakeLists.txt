wardflow_plugin(regression Algebra PkgConfig::GLIB)
