wardflow_plugin(density)
