// Run lists of steps in the student's shared library, which is loaded afresh for each list.
//
// It is compiled as C or as C++, like the student's code. With LINKED, that code is part of it.
// Usage: host LIBRARY once|again. A step is its length, a newline, and what labjudge_step takes.
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __cplusplus
#include <iostream>
#endif

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#if defined __GLIBC__ && !defined LINKED
#if __GLIBC_PREREQ(2, 33)
#include <malloc.h>
#include <sys/single_threaded.h>
#define CAN_RELOAD
#endif
#endif

typedef char* (*Entry)(char*);

#ifdef _WIN32
static const char* const nowhere = "NUL";
#else
static const char* const nowhere = "/dev/null";
#endif

#if defined LINKED
char* linked_step(char*) __asm__("labjudge_step");
static void* load(const char* path) { return (void*)path; }
static Entry entry(void* library) { return linked_step; }
#elif defined _WIN32
static void* load(const char* path) { return LoadLibraryA(path); }
static Entry entry(void* library) { return (Entry)GetProcAddress((HMODULE)library, "labjudge_step"); }
#else
static void* load(const char* path) { return dlopen(path, RTLD_LAZY); }
static Entry entry(void* library) { return (Entry)dlsym(library, "labjudge_step"); }
#endif

// Whether the library is gone, leaving nothing that the next input could notice.
static bool unload(void* library, const char* path) {
#ifdef CAN_RELOAD
    if (!__libc_single_threaded || dlclose(library) || dlopen(path, RTLD_LAZY | RTLD_NOLOAD)) return false;
    const size_t most_leaked = 1 << 20;
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd < most_leaked;
#else
    return false;
#endif
}

static void send_output(int out, int errors) {
#ifdef __cplusplus
    std::cout.flush();
    std::clog.flush();
#endif
    fflush(stdout);
    fflush(stderr);
    dup2(out, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
}

static void reset_streams(void) {
#ifdef __cplusplus
    for (std::ios* stream : std::initializer_list<std::ios*>{&std::cin, &std::cout, &std::cerr, &std::clog}) {
        stream->exceptions(std::ios::goodbit);
        stream->clear();
        stream->flags(std::ios::dec | std::ios::skipws);
        stream->precision(6);
        stream->width(0);
        stream->fill(' ');
    }
    std::cerr << std::unitbuf;
#endif
}

// Whether the code has tried to read input since this was last asked.
static bool tried_reading(void) {
    bool tried = feof(stdin);
    clearerr(stdin);
#ifdef __cplusplus
    tried = tried || std::cin.eof();
    std::cin.clear();
#endif
    return tried;
}

int main(int count, char** argv) {
    const char* path = argv[1];
    const bool once = argv[2][0] == 'o';
#ifdef _WIN32
    _setmode(STDIN_FILENO, _O_BINARY);
#endif
    FILE* requests = fdopen(dup(STDIN_FILENO), "rb");
    FILE* replies = fopen(getenv("LABJUDGE_REPLIES"), "ab");
    const int out = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO), nothing = open(nowhere, O_RDWR);
    dup2(nothing, STDIN_FILENO);
    send_output(nothing, nothing);

    void* library = NULL;
    for (char length[32]; fgets(length, sizeof length, requests);) {
        size_t size = strtoull(length, NULL, 10);
        char* step = (char*)calloc(size + 1, 1);
        if (fread(step, 1, size, requests) != size) break;
        const bool more = *step == '1';

        if (!library) {
            reset_streams();
            library = load(path);
        }
        if (!library) {
            // It was linked with nothing undefined, so what it lacks is room for its globals.
            fputs("{\"restart\":true,\"error\":{\"kind\":\"memory\"}}\n", replies);
            fflush(replies);
            break;
        }
        tried_reading();
        send_output(out, errors);
        char* value = entry(library)(step);
        send_output(nothing, nothing);
        const bool wanted_input = tried_reading();

        const char* restart = "false";
        if (!more || wanted_input) {
            if (once || !unload(library, path)) restart = "true";
            library = NULL;
        }
        if (wanted_input) fprintf(replies, "{\"restart\":%s,\"error\":{\"kind\":\"input\"}}\n", restart);
        else fprintf(replies, "{\"restart\":%s,\"value\":%s}\n", restart, value);
        fflush(replies);
        free(value);
        free(step);
    }
    _Exit(0);
}
