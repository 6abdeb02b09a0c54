// Reply with the kind of a crash, and where it happened. Linked into every student's program.
//
// Where the line is not known, an error's "file" holds the program's addresses on the stack.
// A student's global may be called `open` or `write`, so this keeps to stdio's names.
#define _GNU_SOURCE
#include "faults.h"

#include <signal.h>
#include <stdlib.h>

#ifndef _WIN32
#include <dlfcn.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unwind.h>
#endif

#include "text.h"

enum { MOST_FRAMES = 64 };

char labjudge_classes[6 * MOST_TEXT + 256];
long labjudge_call = -1;
void (*labjudge_flush)(void);

static FILE* replies;
static int frames;
static char addresses[20 * MOST_FRAMES];

void labjudge_reply(const char* kind, const char* type, const char* message, const char* file, unsigned line) {
    file = file ? file : addresses;
    if (labjudge_flush) labjudge_flush();
    fflush(stdout);
    fflush(stderr);
    // The heap may be what broke.
    static char texts[3][6 * sizeof addresses];
    escape(texts[0], type, strnlen(type, MOST_TEXT));
    escape(texts[1], message, strnlen(message, MOST_TEXT));
    escape(texts[2], file, strnlen(file, sizeof addresses - 1));
    fprintf(replies,
            "{\"restart\":true,\"error\":{\"kind\":\"%s\",\"type\":\"%s\",\"message\":\"%s\",\"file\":\"%s\","
            "\"line\":%u,\"classes\":[%s],\"call\":%ld}}\n",
            kind, texts[0], texts[1], texts[2], line, labjudge_classes, labjudge_call);
}

#ifdef _WIN32
static void trace(void) {}
static void watch_signals(void) {}
#else
static uintptr_t stack_top, stack_size;

void labjudge_note_address(uintptr_t address) {
    Dl_info own, found;
    dladdr(&frames, &own);
    const size_t used = strlen(addresses);
    if (used + 20 <= sizeof addresses && dladdr((void*)address, &found) && found.dli_fbase == own.dli_fbase) {
        snprintf(addresses + used, 20, "%zx ", (size_t)(address - (uintptr_t)own.dli_fbase));
    }
}

static _Unwind_Reason_Code note_frame(struct _Unwind_Context* context, void* unused) {
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    address -= !interrupted;  // A return address may belong to the next line.
    labjudge_note_address(address);
    return ++frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void trace(void) {
    if (!frames) _Unwind_Backtrace(note_frame, NULL);
}

static void on_signal(int number, siginfo_t* info, void* context) {
    if (number == SIGABRT) labjudge_fail("other", "SIGABRT", "");
    if (number == SIGILL) labjudge_fail("other", "SIGILL", "");
    if (number == SIGFPE) labjudge_fail("other", "SIGFPE", "");
    const uintptr_t address = (uintptr_t)info->si_addr, page = 4096, slack = 1 << 20;
    if (address < stack_top && stack_top - address < stack_size + slack) {
        trace();
        // Few calls that fill the stack are not a recursion, but a huge local array.
        labjudge_fail(frames == MOST_FRAMES ? "recursion" : "memory", "stack overflow", "");
    }
    if (number == SIGSEGV && info->si_code == SEGV_MAPERR && address < page) labjudge_fail("null", "null pointer", "");
    labjudge_fail("other", number == SIGBUS ? "SIGBUS" : "SIGSEGV", "");
}

// The stack has to overflow before it passes the memory limit, or no one would say "recursion".
static void size_stack(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    rlim_t wanted = strtoull(getenv("LABJUDGE_STACK_BYTES"), NULL, 10);
    stack_size = limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(RLIMIT_STACK, &limit);
    stack_top = (uintptr_t)&limit;
#ifdef __GLIBC__
    // A thread would otherwise reserve as much as the sandbox allows the main stack.
    pthread_attr_t usual;
    pthread_attr_init(&usual);
    pthread_attr_setstacksize(&usual, 8 << 20);
    pthread_setattr_default_np(&usual);
#endif
}

static void watch_signals(void) {
    size_stack();
    static char spare[1 << 17];
    stack_t stack = {.ss_sp = spare, .ss_size = sizeof spare};
    sigaltstack(&stack, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; ++i) sigaction(signals[i], &action, NULL);
}
#endif

// This is linked first, so it starts before the student's globals are made, and outlives them.
__attribute__((constructor)) static void watch(void) {
    replies = fopen(getenv("LABJUDGE_REPLIES"), "ab");
    setvbuf(replies, NULL, _IONBF, 0);
    watch_signals();
}

__attribute__((destructor)) static void stop_watching(void) { fclose(replies); }

void labjudge_fail(const char* kind, const char* type, const char* message) {
    trace();
    labjudge_reply(kind, type, message, NULL, 0);
    _Exit(1);
}

void labjudge_fail_at(const struct labjudge_place* place, const char* kind, const char* type, const char* message) {
    // The place may be in the lab's own code. Then the calls that led there find the student's line.
    static char both[sizeof addresses];
    trace();
    snprintf(both, sizeof both, "%s\n%s", place->file, addresses);
    labjudge_reply(kind, type, message, both, place->line);
    _Exit(1);
}

// What -fsanitize makes the program call. Defining them here spares it the sanitizer's library.
void __ubsan_handle_out_of_bounds(void* place, void* index) { labjudge_fail_at(place, "index", "array index", ""); }

void __ubsan_handle_divrem_overflow(void* place, void* left, void* right) {
    labjudge_fail_at(place, "zero_division", "division by zero", "");
}

void __ubsan_handle_missing_return(void* place) {
    labjudge_fail_at(place, "other", "missing return", "this function ended without returning a value");
}
