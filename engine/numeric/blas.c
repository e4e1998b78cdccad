/* OpenBLAS's last bits change with its thread count, so it gets one; the pool supplies the rest. */
#include <cblas.h>

/* OpenBLAS asks this as it loads, and would otherwise start a thread and map 140 MB for each core.
 */
int openblas_num_threads_env(void)
{
    return 1;
}

/* For a build of it that does not ask. */
__attribute__((constructor)) static void hold_blas_to_one_thread(void)
{
    openblas_set_num_threads(1);
}
