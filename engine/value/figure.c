#include <wardflow/figure.h>

WfFigure *wf_figure_new(WfCall *call, const char *title, double width, double height)
{
    WfFigure *figure = WF_NEW(call, WfFigure, 1);
    *figure = (WfFigure){
        .type = WF_FIGURE, .title = wf_text(figure, title), .width = width, .height = height};
    return figure;
}
