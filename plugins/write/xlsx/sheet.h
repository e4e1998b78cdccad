/* The XML of one worksheet (ECMA-376, SpreadsheetML). */
#pragma once

#include "../rows.h"

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define OPEN_XML "http://schemas.openxmlformats.org/"
#define SPREADSHEET " xmlns=\"" OPEN_XML "spreadsheetml/2006/main\""

/* The workbook's styles, which cells refer to. */
extern const char STYLES[];

/* Text for an element or an attribute. */
void put_escaped(Buffer *buffer, const char *text);

bool stream_sheet(WfCall *call, const WfTable *table, Sink sink);
