# Not a plugin: Cairo and Pango are slow to start, so only a PNG or PDF writer opens this module.
wardflow_plugin(painter PkgConfig::PANGO)
set_target_properties(painter_plugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/wardflow/modules)
