wardflow_plugin(write)
