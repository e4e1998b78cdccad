wardflow_plugin(classes PkgConfig::GLIB Algebra)
