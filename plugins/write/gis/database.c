#include "database.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

static bool check(Database database, int status)
{
    if (status == SQLITE_OK || status == SQLITE_DONE)
        return true;
    int cause = status == SQLITE_FULL ? ENOSPC : sqlite3_system_errno(database.handle);
    bool of_disk = cause && (status == SQLITE_FULL || status == SQLITE_IOERR);
    return wf_fail(database.call, "cannot write %s: %s", wf_output_name(database.call),
                   of_disk ? strerror(cause) : sqlite3_errmsg(database.handle));
}

static void close_database(void *handle)
{
    sqlite3_close(handle);
}

static void finalise(void *statement)
{
    sqlite3_finalize(statement);
}

/* The engine publishes the file only when it is whole, so it needs no journal. */
Database open_database(WfCall *call)
{
    Database database = {call};
    g_autofree char *folder = g_get_current_dir();
    const char *path = wf_output_path(call); /* a relative one could pass for a URI */
    int status = sqlite3_open_v2(
        *path == '/' ? path : wf_format(call, "%s/%s", folder, path), &database.handle,
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, "unix-none");
    wf_defer(call, close_database, database.handle);
    check(database, status);
    execute(database,
            "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
    return database;
}

void execute(Database database, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!wf_failed(database.call))
        check(database, sql ? sqlite3_exec(database.handle, sql, NULL, NULL, NULL) : SQLITE_NOMEM);
    sqlite3_free(sql);
}

sqlite3_stmt *prepare(Database database, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    sqlite3_stmt *statement = NULL;
    if (!wf_failed(database.call))
        check(database, sqlite3_prepare_v2(database.handle, sql, -1, &statement, NULL));
    sqlite3_free(sql);
    wf_defer(database.call, finalise, statement);
    return statement;
}

bool step(Database database, sqlite3_stmt *statement)
{
    return !wf_failed(database.call) && check(database, sqlite3_step(statement)) &&
           check(database, sqlite3_reset(statement));
}
