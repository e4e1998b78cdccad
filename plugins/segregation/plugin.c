#include <wardflow/plugin.h>

extern const WfOp segregation_effect, segregation_hierarchy, segregation_impacts, segregation_index,
    segregation_multilevel, segregation_omit, segregation_pairs, segregation_theil;

WF_PLUGIN(&segregation_effect, &segregation_hierarchy, &segregation_impacts, &segregation_index,
          &segregation_multilevel, &segregation_omit, &segregation_pairs, &segregation_theil);
