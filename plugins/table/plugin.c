#include <wardflow/plugin.h>

extern const WfOp table_aggregate;
extern const WfOp table_diversity;
extern const WfOp table_filter;
extern const WfOp table_join;
extern const WfOp table_missing;
extern const WfOp table_percentages;
extern const WfOp table_rename;
extern const WfOp table_sample;
extern const WfOp table_select;
extern const WfOp table_stack;
extern const WfOp table_sum;
extern const WfOp table_variables;

WF_PLUGIN(&table_aggregate, &table_diversity, &table_filter, &table_join, &table_missing,
          &table_percentages, &table_rename, &table_sample, &table_select, &table_stack, &table_sum,
          &table_variables);
