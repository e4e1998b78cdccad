pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
wardflow_plugin(lua PkgConfig::LUA PkgConfig::GLIB Algebra rt)
wardflow_plugin_provides(lua script.lua)

# The library is compiled in, so that the cache's key for this plugin covers it.
foreach(name sandbox wardflow)
  set(source ${PROJECT_SOURCE_DIR}/lua/${name}.lua)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  file(CONFIGURE OUTPUT ${name}_source.c CONTENT "const char ${name}_source[] = {${bytes}0};\n")
  target_sources(lua_plugin PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}_source.c)
endforeach()
