#include "numeric/search/tile.h"

#include <stdlib.h>
#include <string.h>

const Tile *wf_tile_choose(void)
{
    static const Tile *const tiles[] = {
#ifdef __x86_64__
        &wf_tile_avx512, &wf_tile_avx2,
#endif
        &wf_tile_portable, NULL};
    const char *wanted = getenv("WARDFLOW_SIMD");
    const Tile *const *tile = tiles;
    while (*tile &&
           !((!wanted || !*wanted || strcmp(wanted, (*tile)->name) == 0) && (*tile)->available()))
        tile++;
    return *tile;
}
