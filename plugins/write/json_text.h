/* JSON, put straight into a buffer. */
#pragma once

#include "rows.h"

void put_json_text(Buffer *buffer, const char *text);

/* What comes before each column's value in a JSON object, and the object for one row. */
const Buffer *json_keys(WfCall *call, const WfTable *table);
void put_json_object(Buffer *buffer, const Buffer *keys, const WfTable *table, size_t row);
