# Builds the C files of the current folder as one plugin, linked to the given libraries.
function(wardflow_plugin family)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(${family}_plugin MODULE ${sources})
  target_link_libraries(${family}_plugin PRIVATE wardflow m ${ARGN})
  if(NOT WARDFLOW_SANITIZE)
    target_link_options(${family}_plugin PRIVATE LINKER:-z,defs)
  endif()
  set_target_properties(${family}_plugin PROPERTIES
    PREFIX "" OUTPUT_NAME ${family} C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/wardflow)
  set_property(GLOBAL APPEND PROPERTY WARDFLOW_PLUGINS ${family}_plugin)
endfunction()

# The same, for a part of a plugin that wf_module loads on demand, with its slow libraries.
function(wardflow_module name)
  wardflow_plugin(${name} ${ARGN})
  set_target_properties(${name}_plugin PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/wardflow/modules)
endfunction()

# Links each operation's name to a plugin of another family, so that finding it loads no others.
function(wardflow_plugin_provides family)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/wardflow)
  foreach(operation ${ARGN})
    set(link ${PROJECT_BINARY_DIR}/lib/wardflow/${operation}.so)
    file(CREATE_LINK ${family}.so ${link} SYMBOLIC)
    install(FILES ${link} DESTINATION lib/wardflow)
  endforeach()
endfunction()

file(GLOB families CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(family ${families})
  cmake_path(GET family PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# The program loads every plugin in its folder, so one that is no longer built must go.
file(GLOB built ${PROJECT_BINARY_DIR}/lib/wardflow/*.so)
foreach(file ${built})
  cmake_path(GET file STEM family)
  if(NOT IS_SYMLINK ${file} AND NOT TARGET ${family}_plugin)
    file(REMOVE ${file})
  endif()
endforeach()
