wardflow_plugin(threshold)
