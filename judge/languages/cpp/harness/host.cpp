// Run lists of steps in the student's shared library, which is loaded afresh for each list.
//
// Usage: host LIBRARY once|again. A step is its length, a newline, and what labjudge_step takes.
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

using Entry = char* (*)(char*);

#ifdef _WIN32
const char* const nowhere = "NUL";
void* load(const char* path) { return LoadLibraryA(path); }
Entry entry(void* library) { return Entry(GetProcAddress(HMODULE(library), "labjudge_step")); }
#else
const char* const nowhere = "/dev/null";
void* load(const char* path) { return dlopen(path, RTLD_LAZY); }
Entry entry(void* library) { return Entry(dlsym(library, "labjudge_step")); }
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

    void* library = nullptr;
    for (char length[32]; fgets(length, sizeof length, requests);) {
        size_t size = strtoull(length, nullptr, 10);
        auto step = static_cast<char*>(calloc(size + 1, 1));
        if (fread(step, 1, size, requests) != size) break;
        const bool more = *step == '1';

        if (!library) {
            reset_streams();
            library = load(path);
        }
        if (!library) {
            // It was linked with nothing undefined, so what it lacks is room for its globals.
            fputs(R"({"restart":true,"error":{"kind":"memory"}})" "\n", replies);
            fflush(replies);
            break;
        }
        std::cin.clear();
        clearerr(stdin);
        send_output(out, errors);
        char* value = entry(library)(step);
        send_output(nothing, nothing);
        const bool wanted_input = std::cin.eof() || feof(stdin);

        const char* restart = "false";
        if (!more || wanted_input) {
            if (once || !unload(library, path)) restart = "true";
            library = nullptr;
        }
        if (wanted_input) fprintf(replies, R"({"restart":%s,"error":{"kind":"input"}})" "\n", restart);
        else fprintf(replies, R"({"restart":%s,"value":%s})" "\n", restart, value);
        fflush(replies);
        free(value);
        free(step);
    }
    _Exit(0);
}
