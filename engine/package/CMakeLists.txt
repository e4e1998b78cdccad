# What is installed. Every part finds the others by a relative path, so the tree can be moved.
get_property(plugins GLOBAL PROPERTY WARDFLOW_PLUGINS)
add_custom_target(program)
add_dependencies(program wardflow_cli ${plugins})

foreach(target wardflow_cli ${plugins})
  get_target_property(folder ${target} LIBRARY_OUTPUT_DIRECTORY)
  if(NOT folder)
    get_target_property(folder ${target} RUNTIME_OUTPUT_DIRECTORY)
  endif()
  file(RELATIVE_PATH destination ${PROJECT_BINARY_DIR} ${folder})
  file(RELATIVE_PATH to_library ${folder} ${PROJECT_BINARY_DIR}/lib)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_library}")
  install(TARGETS ${target} DESTINATION ${destination})
endforeach()
# Otherwise CMake pads a built file's search path with empty entries, to rewrite on installing. The
# loader takes those for the current folder, which may hold a stranger's libraries.
set_target_properties(wardflow wardflow_cli ${plugins} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS wardflow DESTINATION lib)
install(DIRECTORY ../include/wardflow DESTINATION include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/wardflow)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/wardflow RENAME copyright)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME wardflow)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(wardflow-config-version.cmake COMPATIBILITY SameMajorVersion)
configure_file(wardflow.pc.in wardflow.pc @ONLY)
install(FILES wardflow-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/wardflow-config-version.cmake
  DESTINATION lib/cmake/wardflow)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/wardflow.pc DESTINATION lib/pkgconfig)

add_custom_command(OUTPUT wardflow.1 DEPENDS wardflow_cli manual.cmake wardflow.1.in
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:wardflow_cli> -DVERSION=${PROJECT_VERSION}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake)
add_custom_target(manual ALL DEPENDS wardflow.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/wardflow.1 DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The wardflow authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Runs diffusion maps, area classifications and spatial statistics as short YAML workflows.")
include(CPack)
