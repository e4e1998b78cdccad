/* Fontconfig holds its caches by offsets, not pointers, so LeakSanitizer takes them for lost.
 * Only a build with sanitizers reads these. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig\n";
}

__attribute__((visibility("default"))) const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
