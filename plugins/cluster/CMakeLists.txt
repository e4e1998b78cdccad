wardflow_plugin(cluster PkgConfig::GLIB)
