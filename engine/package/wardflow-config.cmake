# find_package(wardflow) gives wardflow::wardflow to link, wardflow::program to run, and
# wardflow_add_plugin(NAME SOURCE...), which builds NAME.so.
get_filename_component(wardflow_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)

if(NOT TARGET wardflow::wardflow)
  add_library(wardflow::wardflow SHARED IMPORTED)
  set_target_properties(wardflow::wardflow PROPERTIES
    IMPORTED_LOCATION "${wardflow_PREFIX}/lib/libwardflow.so"
    INTERFACE_INCLUDE_DIRECTORIES "${wardflow_PREFIX}/include"
    INTERFACE_COMPILE_FEATURES c_std_23
    INTERFACE_COMPILE_OPTIONS -ffp-contract=off
    INTERFACE_LINK_LIBRARIES m)
  add_executable(wardflow::program IMPORTED)
  set_target_properties(wardflow::program PROPERTIES
    IMPORTED_LOCATION "${wardflow_PREFIX}/bin/wardflow")
endif()

function(wardflow_add_plugin name)
  add_library(${name}_plugin MODULE ${ARGN})
  target_link_libraries(${name}_plugin PRIVATE wardflow::wardflow)
  set_target_properties(${name}_plugin PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} C_VISIBILITY_PRESET hidden)
endfunction()
