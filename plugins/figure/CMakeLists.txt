pkg_check_modules(PANGO REQUIRED IMPORTED_TARGET pangocairo)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET GLOBAL cairo cairo-svg cairo-pdf)
pkg_check_modules(PNG_DEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate)

# Turning a figure into PNG bytes, which the report does too.
add_library(figure_png STATIC png/png.c)
target_include_directories(figure_png PUBLIC png)
target_link_libraries(figure_png PUBLIC wardflow PkgConfig::CAIRO PkgConfig::PNG_DEFLATE)
set_target_properties(figure_png PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

wardflow_plugin(figure figure_png PkgConfig::PANGO)
wardflow_plugin_provides(figure write.png write.svg write.pdf)
file(GLOB layer CONFIGURE_DEPENDS layer/*.c)
target_sources(figure_plugin PRIVATE ${layer})
