local STATISTICS = {"n", "sum", "mean", "sd", "min", "p10", "q1", "median", "q3", "p90", "max"}
local scale, scope

local function compile(args)
  scale, scope = wf.expression(args.expr, "x", STATISTICS)
end

return {
  summary = "Scales each variable by a Lua expression of its value x and its statistics.",
  details = "The statistics are " .. table.concat(STATISTICS, ", ") .. ". sd divides by n, and quantiles "
    .. "are R's default. The functions of `math` may be written without `math.`, other than min and max.",
  example = "custom: {use: standardise.lua, data: census, expr: (x - median) / sd}",
  params = {{"expr", "text", "What x becomes."}},
  check = compile,
  prepare = compile,
  statistics = STATISTICS,
  fit = function(x)
    local f = {n = #x, sum = x:sum(), mean = x:mean(), sd = x:sd()}
    f.min, f.p10, f.q1, f.median, f.q3, f.p90, f.max = x:quantile(0, 0.1, 0.25, 0.5, 0.75, 0.9, 1)
    return f
  end,
  apply = function(x, fitted)
    for name, value in pairs(fitted) do scope[name] = value end
    return x:map(scale)
  end,
}
