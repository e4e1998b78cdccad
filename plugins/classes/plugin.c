#include <wardflow/plugin.h>

extern const WfOp classes_align;
extern const WfOp classes_assign;
extern const WfOp classes_diagnose;
extern const WfOp classes_from_table;
extern const WfOp classes_model;
extern const WfOp classes_name;
extern const WfOp classes_portrait;
extern const WfOp classes_profile;
extern const WfOp classes_silhouette;
extern const WfOp classes_similar;
extern const WfOp classes_titles;

WF_PLUGIN(&classes_align, &classes_assign, &classes_diagnose, &classes_from_table, &classes_model,
          &classes_name, &classes_portrait, &classes_profile, &classes_silhouette, &classes_similar,
          &classes_titles);
