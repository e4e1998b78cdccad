pkg_check_modules(PANGO REQUIRED IMPORTED_TARGET pangocairo)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET GLOBAL cairo cairo-svg cairo-pdf)
pkg_check_modules(PNG_DEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate)

# Turning a figure into the bytes of a file, which the report does too.
add_library(figure_encode STATIC encode/png.c encode/vector.c)
target_include_directories(figure_encode PUBLIC encode)
target_link_libraries(figure_encode PUBLIC wardflow PkgConfig::GLIB PkgConfig::CAIRO PkgConfig::PNG_DEFLATE)
set_target_properties(figure_encode PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

wardflow_plugin(figure figure_encode PkgConfig::PANGO)
wardflow_plugin_provides(figure write.png write.svg write.pdf)
file(GLOB layer CONFIGURE_DEPENDS layer/*.c)
target_sources(figure_plugin PRIVATE ${layer})
