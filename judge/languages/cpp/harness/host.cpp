// Serve calls to the student's shared library, which is loaded afresh for each.
//
// Usage: host LIBRARY once|again. A request is its length, a newline, and what labjudge_call takes.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <iostream>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 33)
#include <malloc.h>
#include <sys/single_threaded.h>
#define CAN_RELOAD
#endif
#endif

namespace {

using Call = char* (*)(char*);

#ifdef _WIN32
const char* const nowhere = "NUL";
void* load(const char* path) { return LoadLibraryA(path); }
Call entry(void* library) { return Call(GetProcAddress(HMODULE(library), "labjudge_call")); }
#else
const char* const nowhere = "/dev/null";
void* load(const char* path) { return dlopen(path, RTLD_LAZY); }
Call entry(void* library) { return Call(dlsym(library, "labjudge_call")); }
#endif

// Whether the library is gone, leaving nothing that the next input could notice.
bool unload([[maybe_unused]] void* library, [[maybe_unused]] const char* path) {
#ifdef CAN_RELOAD
    if (!__libc_single_threaded || dlclose(library) || dlopen(path, RTLD_LAZY | RTLD_NOLOAD)) return false;
    const size_t most_leaked = 1 << 20;
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd < most_leaked;
#else
    return false;
#endif
}

void send_output(int out, int errors) {
    std::cout.flush();
    std::clog.flush();
    fflush(stdout);
    fflush(stderr);
    dup2(out, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
}

void reset_streams() {
    for (std::ios* stream : std::initializer_list<std::ios*>{&std::cin, &std::cout, &std::cerr, &std::clog}) {
        stream->exceptions(std::ios::goodbit);
        stream->clear();
        stream->flags(std::ios::dec | std::ios::skipws);
        stream->precision(6);
        stream->width(0);
        stream->fill(' ');
    }
    std::cerr << std::unitbuf;
}

}  // namespace

int main(int, char** argv) {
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

    for (char length[32]; fgets(length, sizeof length, requests);) {
        size_t size = strtoull(length, nullptr, 10);
        auto request = static_cast<char*>(calloc(size + 1, 1));
        if (fread(request, 1, size, requests) != size) break;

        reset_streams();
        void* library = load(path);
        if (!library) {
            // It was linked with nothing undefined, so what it lacks is room for its globals.
            fputs(R"({"spent":true,"error":{"kind":"memory"}})" "\n", replies);
            fflush(replies);
            break;
        }
        std::cin.clear();
        clearerr(stdin);
        send_output(out, errors);
        char* value = entry(library)(request);
        send_output(nothing, nothing);
        const bool wanted_input = std::cin.eof() || feof(stdin);

        const char* spent = once || !unload(library, path) ? "true" : "false";
        if (wanted_input) fprintf(replies, R"({"spent":%s,"error":{"kind":"input"}})" "\n", spent);
        else fprintf(replies, R"({"spent":%s,"value":%s})" "\n", spent, value);
        fflush(replies);
        free(value);
        free(request);
    }
    _Exit(0);
}
