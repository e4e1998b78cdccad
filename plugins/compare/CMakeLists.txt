wardflow_plugin(compare PkgConfig::GLIB Algebra)
