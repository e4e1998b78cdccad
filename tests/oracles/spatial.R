# Prints the answers of spdep, gstat and lm that tests/workflows/test_spatial_peers.py holds.
# Rscript tests/oracles/spatial.R ../shared/data/classic
suppressMessages({library(sf); library(spdep); library(gstat)})
setwd(commandArgs(TRUE)[1])
show <- function(name, x) cat(name, " = [", paste(sprintf("%.10g", x), collapse = ", "), "]\n", sep = "")

columbus <- st_read("columbus/columbus.shp", quiet = TRUE)
nb <- read.gal("columbus/columbus.gal", override.id = TRUE)
row <- nb2listw(nb)
crime <- columbus$CRIME
show("MORAN_Z", c(moran.test(crime, row)$statistic, moran.test(crime, row, randomisation = FALSE)$statistic))
geary <- geary.test(crime, row)
show("GEARY", c(geary$estimate[1], -geary$statistic, -geary.test(crime, row, randomisation = FALSE)$statistic))
local <- localmoran(crime, row)
show("LOCAL_I", local[1:4, "Ii"])
show("LOCAL_P", local[1:4, 5])
show("GI_STAR", localG(crime, nb2listw(include.self(nb), style = "B"))[1:4])
joins <- joincount.multi(factor(columbus$CP), nb2listw(nb, style = "B"))
show("JOINS", t(joins[c(1, 2, 4), c(1, 2, 4)]))
show("CORRELOGRAM", sp.correlogram(nb, crime, order = 3, method = "I")$res[, 1])
fit <- lm(CRIME ~ INC + HOVAL, columbus)
show("OLS", t(coef(summary(fit))))
residual <- lm.morantest(fit, row)
show("RESIDUAL_MORAN", c(residual$estimate[1:2], residual$statistic))
show("OLS_EFFECTS", t(coef(summary(lm(CRIME ~ INC + HOVAL + factor(CP) + factor(EW), columbus)))[2:3, ]))

meuse <- read.csv("meuse/meuse.csv")
bins <- variogram(zinc ~ 1, ~ x + y, meuse)
show("PAIRS", bins$np)
show("GAMMA", bins$gamma[c(1, 8, 15)])
show("DISTANCE", bins$dist[c(1, 8, 15)])
for (name in c("Sph", "Exp", "Gau")) {
  model <- suppressWarnings(fit.variogram(bins, vgm(140000, name, 500, 20000)))
  show(toupper(name), c(model$psill, model$range[2], attr(model, "SSErr")))
}
grid <- read.csv("meuse/meuse_grid.csv")[c(1, 1000, 3103), ]
show("IDW", idw(zinc ~ 1, ~ x + y, meuse, grid, debug.level = 0)$var1.pred)
show("IDW_NEAREST", idw(zinc ~ 1, ~ x + y, meuse, grid, idp = 1.5, nmax = 7, debug.level = 0)$var1.pred)
show("LEFT_OUT_RMSE", sqrt(mean(krige.cv(zinc ~ 1, ~ x + y, meuse, verbose = FALSE, debug.level = 0)$residual^2)))
