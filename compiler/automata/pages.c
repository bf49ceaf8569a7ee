#include "automata/pages.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static bool is_large(size_t bytes) {
    return bytes >= HUGE_PAGE;
}

/* The kernel aligns a mapping of whole huge pages. */
static size_t mapped_size(size_t bytes) {
    return (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

void *pages_allocate(size_t bytes) {
    if (!is_large(bytes))
        return calloc(bytes + 1, 1);
    void *block =
        mmap(NULL, mapped_size(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(block, mapped_size(bytes), MADV_HUGEPAGE);
#endif
    return block;
}

void *pages_resize(void *block, size_t old_bytes, size_t bytes) {
    if (!is_large(old_bytes) && !is_large(bytes))
        return realloc(block, bytes + 1);
#ifdef MREMAP_MAYMOVE
    if (is_large(old_bytes) && is_large(bytes)) {
        void *moved = mremap(block, mapped_size(old_bytes), mapped_size(bytes), MREMAP_MAYMOVE);
        return moved == MAP_FAILED ? NULL : moved;
    }
#endif
    void *copy = pages_allocate(bytes);
    if (copy && block) {
        memcpy(copy, block, old_bytes < bytes ? old_bytes : bytes);
        pages_free(block, old_bytes);
    }
    return copy;
}

void pages_free(void *block, size_t bytes) {
    if (is_large(bytes))
        munmap(block, mapped_size(bytes));
    else
        free(block);
}
