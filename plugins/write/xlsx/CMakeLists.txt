# Apart from the other writers, so that only a run that writes a workbook loads libarchive.
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
wardflow_plugin(xlsx PkgConfig::GLIB PkgConfig::ARCHIVE)
target_sources(xlsx_plugin PRIVATE ../rows.c)
wardflow_plugin_provides(xlsx write.xlsx)
