wardflow_plugin(table PkgConfig::GLIB)
