# Apart from the other writers, so that only a run that writes a map loads SQLite.
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
wardflow_plugin(gis PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::SQLITE)
target_sources(gis_plugin PRIVATE ../rows.c ../json_text.c)
wardflow_plugin_provides(gis write.geojson write.gpkg)
add_subdirectory(transform)
