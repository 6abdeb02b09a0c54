// When a whole program ends, reply with the places that took memory which was never freed.
//
// LeakSanitizer cannot be used: it traces the process from a second one, which the sandbox refuses.
// heap.c tells of each block that the student's code takes. A library may be the one to free it,
// so `free` and `realloc` are replaced for the whole process.
#include <pthread.h>
#include <stddef.h>

#include "faults.h"

void* __libc_malloc(size_t);
void* __libc_realloc(void*, size_t);
void __libc_free(void*);

enum { BUCKETS = 1 << 18, MOST_PLACES = 60 };

static struct Block {
    void *address, *caller;
    struct Block* next;
}* buckets[BUCKETS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct Block** bucket(void* address) { return &buckets[(uintptr_t)address / 16 % BUCKETS]; }

void labjudge_taken(void* address, void* caller) {
    struct Block* block = __libc_malloc(sizeof *block);
    if (!block) return;
    pthread_mutex_lock(&lock);
    *block = (struct Block){address, caller, *bucket(address)};
    *bucket(address) = block;
    pthread_mutex_unlock(&lock);
}

static void forget(void* address) {
    pthread_mutex_lock(&lock);
    struct Block** link = bucket(address);
    while (*link && (*link)->address != address) link = &(*link)->next;
    struct Block* block = *link;
    if (block) *link = block->next;
    pthread_mutex_unlock(&lock);
    __libc_free(block);
}

void free(void* address) {
    forget(address);
    __libc_free(address);
}

void* realloc(void* address, size_t size) {
    void* moved = __libc_realloc(address, size);
    if (moved || !size) forget(address);
    return moved;
}

// This runs after the destructors of the student's globals, and before that of faults.c.
__attribute__((destructor)) static void report(void) {
    void* places[MOST_PLACES];
    int count = 0;
    for (int i = 0; i < BUCKETS; ++i) {
        for (struct Block* block = buckets[i]; block && count < MOST_PLACES; block = block->next) {
            int seen = 0;
            while (seen < count && places[seen] != block->caller) ++seen;
            if (seen == count) labjudge_note_address((uintptr_t)(places[count++] = block->caller) - 1);
        }
    }
    if (count) labjudge_reply("other", "memory leak", "", NULL, 0);
}
