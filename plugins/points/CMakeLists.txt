wardflow_plugin(points)
