wardflow_plugin(embedding Algebra)
