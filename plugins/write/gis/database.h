/* An SQLite file that is being written. After a failure of the call, these do nothing. */
#pragma once

#include <sqlite3.h>
#include <wardflow/plugin.h>

typedef struct {
    WfCall *call;
    sqlite3 *handle;
} Database;

/* The step's output, inside a transaction. It is closed when the step ends. */
Database open_database(WfCall *call);

/* Formats are SQLite's: %Q is a quoted text, and %w goes within a name's double quotes. */
void execute(Database database, const char *format, ...);
sqlite3_stmt *prepare(Database database, const char *format, ...);

/* Runs a statement with what is bound to it, and readies it for the next. */
bool step(Database database, sqlite3_stmt *statement);
