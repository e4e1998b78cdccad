#include <wardflow/plugin.h>

extern const WfOp standardise_asinh;
extern const WfOp standardise_boxcox;
extern const WfOp standardise_interdecile;
extern const WfOp standardise_location_quotient;
extern const WfOp standardise_log1p;
extern const WfOp standardise_mad;
extern const WfOp standardise_range;
extern const WfOp standardise_rank;
extern const WfOp standardise_row_rank;
extern const WfOp standardise_weight;
extern const WfOp standardise_winsorise;
extern const WfOp standardise_zscore;

WF_PLUGIN(&standardise_asinh, &standardise_boxcox, &standardise_interdecile,
          &standardise_location_quotient, &standardise_log1p, &standardise_mad, &standardise_range,
          &standardise_rank, &standardise_row_rank, &standardise_weight, &standardise_winsorise,
          &standardise_zscore);
