#include <wardflow/plugin.h>

extern const WfOp autocorrelation_correlogram;
extern const WfOp autocorrelation_geary;
extern const WfOp autocorrelation_getis_ord;
extern const WfOp autocorrelation_joins;
extern const WfOp autocorrelation_lisa;
extern const WfOp autocorrelation_moran;
extern const WfOp autocorrelation_morrill;

WF_PLUGIN(&autocorrelation_correlogram, &autocorrelation_geary, &autocorrelation_getis_ord,
          &autocorrelation_joins, &autocorrelation_lisa, &autocorrelation_moran,
          &autocorrelation_morrill);
