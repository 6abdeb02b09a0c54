// Start `main` at the same place on the stack on every run, with only zeros around it.
//
// The place would otherwise move with the lengths of paths in the environment, and with it
// whatever a program finds beyond the end of an array. Linked with --wrap=main.
//
// The judge may also ask for a terminal's buffering, and fix what `rand` gives.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// These two are weak, so that a student's own of the name is the one called.
__attribute__((weak)) int rand(void) {
    static int (*real)(void);
    static char *first, *next;
    if (!real) {
        real = (int (*)(void))dlsym(RTLD_NEXT, "rand");
        if ((first = getenv("LABJUDGE_DRAWS"))) strtol(first, &first, 10);
    }
    if (!first) return real();
    return (int)strtol(next && *next ? next : first, &next, 10);
}

// A seed from the clock would be the same for all runs of one second, and other at a regrade.
__attribute__((weak)) void srand(unsigned seed) {
    struct timespec now;
    const char* ours = getenv("LABJUDGE_SEED");
    clock_gettime(CLOCK_REALTIME, &now);
    if (ours && (unsigned)now.tv_sec - seed < 600) seed = (unsigned)strtoul(ours, 0, 10);
    ((void (*)(unsigned))dlsym(RTLD_NEXT, "srand"))(seed);
}

// The library's own would make its file in /tmp, which is closed.
__attribute__((weak)) FILE* tmpfile(void) {
    FILE* file = fopen(".labjudge-tmpfile", "w+b");
    remove(".labjudge-tmpfile");
    return file;
}

int __real_main(int, char**, char**);

int __wrap_main(int count, char** arguments, char** environment) {
    const uintptr_t step = 1 << 16, here = (uintptr_t)__builtin_frame_address(0);
    void* volatile gap = __builtin_alloca(here % step + step);
    if (getenv("LABJUDGE_TERMINAL")) {
        setvbuf(stdin, 0, _IOLBF, BUFSIZ);
        setvbuf(stdout, 0, _IOLBF, BUFSIZ);
    }
    return __real_main(count, arguments, environment);
}
