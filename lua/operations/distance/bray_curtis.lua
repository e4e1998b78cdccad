return {
  summary = "The share of two areas' counts that they do not have in common.",
  details = "For counts or shares, not z-scores. Every pair is measured, so it does not suit a nation. "
    .. "A large city needs more time than Lua has by default, which WARDFLOW_LUA_SECONDS gives.",
  formula = "sum |x - y| / sum (x + y)",
  citation = "Bray and Curtis (1957), An ordination of the upland forest communities of southern Wisconsin",
  example = "unshared: {use: distance.bray_curtis, data: census}",
  distance = function(a, b)
    if a:min() < 0 or b:min() < 0 then
      wf.fail("distance.bray_curtis needs counts or shares, but some values are negative")
    end
    local total = a:sum() + b:sum()
    return total > 0 and (a - b):abs():sum() / total or 0
  end,
}
