#pragma once

#include "zip_module.h"

bool unzip_member(Archive *archive, const char *member, Bytes *bytes);

/* Counts bytes against what the archive may unpack to. False, with the call failed, past that. */
bool spend(Archive *archive, double bytes);

bool read_xlsx(Archive *archive, const char *only, bool decimal_comma, Layers *sheets);
bool read_ods(Archive *archive, const char *only, bool decimal_comma, Layers *sheets);
