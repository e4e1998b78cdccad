wardflow_plugin(write PkgConfig::GLIB PkgConfig::JANSSON)
add_subdirectory(gis)
add_subdirectory(xlsx)
