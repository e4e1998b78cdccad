wardflow_plugin(laplacian)
