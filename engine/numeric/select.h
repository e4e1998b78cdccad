/* Hoare's selection, over whatever has a key and can be swapped. */
#pragma once

#include <stddef.h>

typedef double WfKeyAt(const void *items, ptrdiff_t i);
typedef void WfSwap(void *items, ptrdiff_t i, ptrdiff_t j);

/* Among items low to high, puts `place` in its sorted position, with none larger before it. */
__attribute__((always_inline)) static inline void
wf_select(void *items, WfKeyAt *key, WfSwap *swap, ptrdiff_t low, ptrdiff_t high, ptrdiff_t place)
{
    while (low < high) {
        double pivot = key(items, place);
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (key(items, i) < pivot)
                i++;
            while (key(items, j) > pivot)
                j--;
            if (i <= j)
                swap(items, i++, j--);
        }
        low = j < place ? i : low;
        high = place < i ? j : high;
    }
}
