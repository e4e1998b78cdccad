wardflow_plugin(regions)
