// Give the student's code zeroed memory, so that reading what was never set is the same on every run.
//
// The linker's --wrap sends only that code's own calls here, and not those inside the libraries.
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "faults.h"

void* __real_malloc(size_t);
void* __real_calloc(size_t, size_t);
void* __real_realloc(void*, size_t);

// In leaks.c, where the lab forbids leaks.
__attribute__((weak)) void labjudge_taken(void* block, void* caller) {}

static void* taken(void* block, void* caller) {
    if (block) labjudge_taken(block, caller);
    return block;
}

// calloc leaves a large block untouched until it is used, but is slow for a small one.
static void* zeroed(size_t size) {
    if (size > 1024) return __real_calloc(1, size);
    void* block = __real_malloc(size);
    return block ? memset(block, 0, malloc_usable_size(block)) : block;
}

#define TAKEN(block) taken(block, __builtin_return_address(0))

void* __wrap_malloc(size_t size) { return TAKEN(zeroed(size)); }
void* __wrap_calloc(size_t count, size_t size) { return TAKEN(__real_calloc(count, size)); }
char* __wrap_strdup(const char* text) {
    char* copy = zeroed(strlen(text) + 1);
    return TAKEN(copy ? strcpy(copy, text) : copy);
}

void* __wrap_realloc(void* old, size_t size) {
    if (!old) return TAKEN(zeroed(size));
    const size_t had = malloc_usable_size(old), fresh_from = 32 << 20;  // From there, malloc maps new pages.
    char* block = __real_realloc(old, size);
    const size_t has = block ? malloc_usable_size(block) : 0;
    if (had < has && has < fresh_from) memset(block + had, 0, has - had);
    return TAKEN(block);
}

#ifdef WITH_NEW
// `new` and `new[]`. The library's own is left to throw when there is no memory.
void* __real__Znwm(size_t);

void* __wrap__Znwm(size_t size) {
    void* block = zeroed(size);
    return TAKEN(block ? block : __real__Znwm(size));
}

void* __wrap__Znam(size_t) __attribute__((alias("__wrap__Znwm")));
#endif
