wardflow_plugin(distance)
