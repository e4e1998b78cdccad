return {
  summary = "Runs Lua on other steps' values, to assert on them or log them.",
  details = "A step's `before` and `after` keys become this step, with the step's inputs or results "
    .. "under their own names. A failed assertion stops the run.",
  example = "checked: {use: standardise.zscore, data: census, after: 'assert(#data > 100)'}",
  ports = {{"values", "any", "What the code sees.", list = true, optional = true}},
  params = {
    {"code", "text", "Lua statements."},
    {"names", "list", "A name for each value. Values that share a name make a list.", optional = true},
  },
  check = function(args) wf.compile(args.code, "code") end,
  run = function(args)
    if #args.names ~= #args.values then wf.fail("there must be one name for each value") end
    local hook, scope = wf.compile(args.code, "code", args.names)
    local named = {}
    for i, name in ipairs(args.names) do
      named[name] = named[name] or {}
      table.insert(named[name], args.values[i] or nil)
    end
    for name, values in pairs(named) do scope[name] = #values > 1 and values or values[1] end
    hook()
  end,
}
