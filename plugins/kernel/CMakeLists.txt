wardflow_plugin(kernel)
