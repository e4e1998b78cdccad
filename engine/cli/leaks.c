/* False alarms in other libraries. Only a build with sanitizers reads these. */

/* Fontconfig holds its caches by offsets, not pointers, so LeakSanitizer takes them for lost. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig\n";
}

__attribute__((visibility("default"))) const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

/* GDAL takes two of its own locks in either order, on the one thread that ever calls it. */
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void)
{
    return "deadlock:libgdal\n";
}
