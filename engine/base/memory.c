#include "base/memory.h"

#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 64, HUGE_PAGE = 1 << 21, MAPPED_FROM = HUGE_PAGE, HEAP = 16 * HUGE_PAGE };

/* Sits just before the bytes that the user sees. */
typedef struct {
    alignas(ALIGNMENT) atomic_size_t owners;
    size_t size;
    GPtrArray *kept;
    GStringChunk *text;
    void (*destroy)(void *);
    void *resource;
} Header;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_size_t live;
static size_t ceiling = PTRDIFF_MAX;
static thread_local jmp_buf *escape;
static thread_local size_t refused;

static Header *header_of(const void *block)
{
    return (Header *)block - 1;
}

void wf_memory_restrict(size_t bytes)
{
    ceiling = bytes;
}

size_t wf_memory_used(void)
{
    return live;
}

size_t wf_memory_left(void)
{
    size_t used = live;
    return ceiling - MIN(used, ceiling);
}

void wf_memory_exhausted(size_t wanted)
{
    refused = wanted;
    if (escape)
        longjmp(*escape, 1);
    fprintf(stderr, "wardflow: out of memory\n");
    _exit(1);
}

void wf_memory_require(double bytes)
{
    if (bytes > (double)wf_memory_left())
        wf_memory_exhausted((size_t)MIN(bytes, 0x1p63));
}

size_t wf_memory_guard(void (*body)(void *), void *context)
{
    jmp_buf here;
    jmp_buf *outer = escape;
    if (setjmp(here)) {
        escape = outer;
        return refused;
    }
    escape = &here;
    body(context);
    escape = outer;
    return 0;
}

/* A short run would otherwise spend a tenth of its time on the heap's first touches. */
void wf_memory_prepare(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, HEAP);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP);
    void *heap = aligned_alloc(4096, HEAP - HUGE_PAGE);
    madvise(heap, HEAP - HUGE_PAGE, MADV_HUGEPAGE);
    free(heap);
#endif
}

/* Linux aligns a mapping of whole huge pages to them. */
static size_t mapped_size(size_t total)
{
    return (total + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

/* Large blocks are mapped: they arrive zeroed, and huge pages make first touches far cheaper. */
static Header *obtain(size_t total)
{
    void *memory = NULL;
    if (total < MAPPED_FROM)
        return posix_memalign(&memory, ALIGNMENT, total) ? NULL : memset(memory, 0, total);
    memory =
        mmap(NULL, mapped_size(total), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, mapped_size(total - HUGE_PAGE / 4), MADV_HUGEPAGE);
    return memory;
}

static void *block_new(size_t count, size_t size)
{
    size_t bytes = 0;
    if (ckd_mul(&bytes, count, size))
        bytes = SIZE_MAX;
    /* Never empty, so that a leak checker sees the pointer as one into the block. */
    Header *header = bytes <= wf_memory_left() ? obtain(sizeof(Header) + MAX(bytes, 1)) : NULL;
    if (!header)
        wf_memory_exhausted(MAX(bytes, 1));
    header->owners = 1;
    header->size = bytes;
    atomic_fetch_add(&live, bytes);
    return header + 1;
}

void wf_unref(const void *block)
{
    if (!block || --header_of(block)->owners > 0)
        return;
    Header *header = header_of(block);
    if (header->destroy)
        header->destroy(header->resource);
    /* Newest first, so that a deferred clean-up can still use what came before it. */
    for (guint i = header->kept ? header->kept->len : 0; i-- > 0;)
        wf_unref(header->kept->pdata[i]);
    g_clear_pointer(&header->kept, g_ptr_array_unref);
    g_clear_pointer(&header->text, g_string_chunk_free);
    live -= header->size;
    if (sizeof(Header) + header->size < MAPPED_FROM)
        free(header);
    else
        munmap(header, mapped_size(sizeof(Header) + header->size));
}

static void *adopt(const void *owner, const void *block)
{
    Header *header = header_of(owner);
    pthread_mutex_lock(&lock);
    if (!header->kept)
        header->kept = g_ptr_array_new();
    g_ptr_array_add(header->kept, (void *)block);
    pthread_mutex_unlock(&lock);
    return (void *)block;
}

WfOwner *wf_owner_new(void)
{
    return block_new(0, 0);
}

void *wf_alloc(const void *owner, size_t count, size_t size)
{
    return adopt(owner, block_new(count, size));
}

void *wf_grow(const void *owner, void *block, size_t count, size_t size)
{
    size_t held = block ? header_of(block)->size : 0;
    if (block && count <= held / size)
        return block;
    void *larger = wf_alloc(owner, MAX(count, 2 * held / size), size);
    if (block)
        memcpy(larger, block, held);
    wf_release(owner, block);
    return larger;
}

void wf_keep(const void *owner, const void *block)
{
    if (!block)
        return;
    header_of(block)->owners++;
    adopt(owner, block);
}

void wf_release(const void *owner, const void *block)
{
    pthread_mutex_lock(&lock);
    GPtrArray *kept = header_of(owner)->kept;
    guint after = block && kept ? kept->len : 0;
    while (after > 0 && kept->pdata[after - 1] != block)
        after--;
    if (after > 0)
        g_ptr_array_remove_index(kept, after - 1);
    pthread_mutex_unlock(&lock);
    if (after > 0)
        wf_unref(block);
}

void wf_defer(const void *owner, void (*destroy)(void *), void *resource)
{
    Header *header = header_of(wf_alloc(owner, 0, 0));
    header->destroy = resource ? destroy : NULL;
    header->resource = resource;
}

const char *wf_text_n(const void *owner, const char *text, size_t length)
{
    Header *header = header_of(owner);
    pthread_mutex_lock(&lock);
    if (!header->text)
        header->text = g_string_chunk_new(4096);
    const char *copy = g_string_chunk_insert_len(header->text, text, (gssize)length);
    pthread_mutex_unlock(&lock);
    return copy;
}

const char *wf_text(const void *owner, const char *text)
{
    return text ? wf_text_n(owner, text, strlen(text)) : NULL;
}

const char *wf_format(const void *owner, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return wf_text(owner, text);
}
