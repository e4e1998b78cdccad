pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET GLOBAL libisal)

# Turning a drawing into the bytes of a file, which the painter does too.
add_library(figure_encode STATIC encode/deflate.c encode/numbers.c encode/png.c encode/svg.c)
target_include_directories(figure_encode PUBLIC .)
target_link_libraries(figure_encode PUBLIC wardflow PkgConfig::GLIB PRIVATE m PkgConfig::ISAL)
set_target_properties(figure_encode PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

wardflow_plugin(figure figure_encode)
wardflow_plugin_provides(figure write.html write.png write.svg write.pdf)
file(GLOB parts CONFIGURE_DEPENDS layer/*.c map/*.c)
target_sources(figure_plugin PRIVATE ${parts})

add_subdirectory(report)
add_subdirectory(painter)
add_dependencies(figure_plugin painter_plugin)
