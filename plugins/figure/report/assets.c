/* The files that every report holds, each as one text. */
#include "report.h"

const char leaflet_js[] = {
#embed LEAFLET_JS suffix(, 0)
};

const char leaflet_css[] = {
#embed LEAFLET_CSS suffix(, 0)
};

const char report_css[] = {
#embed "report.css" suffix(, 0)
};

const char explorer_js[] = {
#embed "explorer.js" suffix(, 0)
};
