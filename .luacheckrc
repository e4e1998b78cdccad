std = "lua54"
read_globals = {"wf", math = {other_fields = true}}
max_line_length = 110
