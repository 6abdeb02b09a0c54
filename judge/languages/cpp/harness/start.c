// Start `main` at the same place on the stack on every run, with only zeros around it.
//
// The place would otherwise move with the lengths of paths in the environment, and with it
// whatever a program finds beyond the end of an array. Linked with --wrap=main.
#include <stdint.h>

int __real_main(int, char**, char**);

int __wrap_main(int count, char** arguments, char** environment) {
    const uintptr_t step = 1 << 16, here = (uintptr_t)__builtin_frame_address(0);
    void* volatile gap = __builtin_alloca(here % step + step);
    return __real_main(count, arguments, environment);
}
