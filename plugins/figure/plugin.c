#include <wardflow/plugin.h>

extern const WfOp figure_bar;
extern const WfOp figure_caterpillar;
extern const WfOp figure_clustergram;
extern const WfOp figure_condensed_tree;
extern const WfOp figure_dendrogram;
extern const WfOp figure_heatmap;
extern const WfOp figure_histogram;
extern const WfOp figure_line;
extern const WfOp figure_map;
extern const WfOp figure_profile;
extern const WfOp figure_radar;
extern const WfOp figure_scatter;
extern const WfOp figure_write_html;
extern const WfOp figure_write_pdf;
extern const WfOp figure_write_png;
extern const WfOp figure_write_svg;

WF_PLUGIN(&figure_bar, &figure_caterpillar, &figure_clustergram, &figure_condensed_tree,
          &figure_dendrogram, &figure_heatmap, &figure_histogram, &figure_line, &figure_map,
          &figure_profile, &figure_radar, &figure_scatter, &figure_write_html, &figure_write_pdf,
          &figure_write_png, &figure_write_svg);
