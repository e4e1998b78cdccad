# Not a plugin: its libraries are slow to load, so only a PNG or PDF writer opens this module.
pkg_check_modules(PAINTING REQUIRED IMPORTED_TARGET cairo-ft fontconfig fribidi harfbuzz)
pkg_check_modules(SUBSET IMPORTED_TARGET harfbuzz-subset>=3.0) # Ubuntu 22.04 has none
wardflow_module(painter figure_encode PkgConfig::PAINTING)
if(SUBSET_FOUND)
  target_link_libraries(painter_plugin PRIVATE PkgConfig::SUBSET)
  target_compile_definitions(painter_plugin PRIVATE CAN_SUBSET)
endif()

find_path(DEJAVU_FOLDER DejaVuSans.ttf HINTS $ENV{CONDA_PREFIX}/fonts
  PATHS /usr/share/fonts/truetype/dejavu /usr/share/fonts/dejavu-sans-fonts
  DOC "Where DejaVu Sans is, which saves searching the system's fonts")
target_compile_definitions(painter_plugin PRIVATE DEJAVU_FOLDER="${DEJAVU_FOLDER}")
