# Leaflet is built in from Debian's libjs-leaflet or conda-forge's r-leaflet.
set(places share/javascript/leaflet lib/R/library/leaflet/htmlwidgets/lib/leaflet)
set(prefixes ${CMAKE_PREFIX_PATH} $ENV{CONDA_PREFIX} ${CMAKE_SYSTEM_PREFIX_PATH})
find_path(leaflet leaflet.css HINTS ${prefixes} PATH_SUFFIXES ${places} NO_CACHE)
find_file(LEAFLET_JS NAMES leaflet.min.js leaflet.js PATHS ${leaflet} NO_DEFAULT_PATH
  DOC "Leaflet 1.3 or a later 1.x")
if(NOT LEAFLET_JS)
  message(FATAL_ERROR "The report needs Leaflet: install libjs-leaflet (Debian) or r-leaflet "
    "(conda-forge), or set LEAFLET_JS to its leaflet.js.")
endif()
cmake_path(REPLACE_FILENAME LEAFLET_JS leaflet.css OUTPUT_VARIABLE leaflet_css)

file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(figure_plugin PRIVATE ${sources})
target_link_libraries(figure_plugin PRIVATE PkgConfig::JANSSON)
set_source_files_properties(assets.c TARGET_DIRECTORY figure_plugin PROPERTIES
  COMPILE_DEFINITIONS "LEAFLET_JS=\"${LEAFLET_JS}\";LEAFLET_CSS=\"${leaflet_css}\"")
