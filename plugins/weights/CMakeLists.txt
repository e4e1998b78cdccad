wardflow_plugin(weights)
