wardflow_plugin(variables)
