// What faults.c offers to the rest of the harness, in C and in C++.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_TEXT = 500 };

// How the data that -fsanitize passes to a handler begins.
struct labjudge_place {
    const char* file;
    unsigned line, column;
};

// The classes of the exception that is being reported, as the items of a JSON list.
extern char labjudge_classes[];
// In a sequence of calls, the number of the current one; otherwise -1.
extern long labjudge_call;
// Flushes what streams the language has beside stdio's.
extern void (*labjudge_flush)(void);

// Reply with an error. Without a file, its place is the addresses that have been noted.
void labjudge_reply(const char* kind, const char* type, const char* message, const char* file, unsigned line);
void labjudge_note_address(uintptr_t address);

// These reply, and end the process.
__attribute__((noreturn)) void labjudge_fail(const char* kind, const char* type, const char* message);
__attribute__((noreturn)) void labjudge_fail_at(const struct labjudge_place*, const char* kind, const char* type,
                                                const char* message);

#ifdef __cplusplus
}
#endif
