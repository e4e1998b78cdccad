wardflow_plugin(model)
