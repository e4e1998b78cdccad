wardflow_plugin(write PkgConfig::GLIB PkgConfig::JANSSON)
