#include "painter.h"

__attribute__((visibility("default")))
const Painter wardflow_painter = {drawing_as_png, drawing_as_pdf};
