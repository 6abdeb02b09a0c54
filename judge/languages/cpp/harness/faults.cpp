// Reply with the kind of a crash, and where it happened. Linked into every student's program.
//
// Where the line is not known, an error's "file" holds the program's addresses on the stack.
// A student's global may be called `open` or `write`, so this keeps to stdio's names.
#include <cxxabi.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

#include <iostream>
#include <stdexcept>
#include <typeinfo>

#ifndef _WIN32
#include <dlfcn.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unwind.h>
#endif

#include "adapter.h"
#include "text.h"

namespace labjudge {
namespace {

const int most_frames = 64;
const Size most_text = 500;

FILE* replies;
int frames;
char addresses[20 * most_frames];
char classes[6 * most_text + 256];

void trace();

[[noreturn]] void reply(const char* kind, const char* type, const char* message, const char* file, unsigned line) {
    std::cout.flush();
    std::clog.flush();
    fflush(stdout);
    fflush(stderr);
    // The heap may be what broke.
    static char texts[3][6 * sizeof addresses];
    escape(texts[0], type, strnlen(type, most_text));
    escape(texts[1], message, strnlen(message, most_text));
    escape(texts[2], file, strnlen(file, sizeof addresses - 1));
    fprintf(replies, R"({"restart":true,"error":{"kind":"%s","type":"%s","message":"%s","file":"%s","line":%u,)"
            R"("classes":[%s]}})" "\n", kind, texts[0], texts[1], texts[2], line, classes);
    _Exit(1);
}

template <class Base> void note_base(const char* name) {
    try {
        throw;
    } catch (const Base&) {
        snprintf(classes + strlen(classes), 24, R"(,"%s")", name);
    } catch (...) {
    }
}

// The current exception's class, and the standard ones from which it derives.
void note_classes(const char* name) {
    const char* colon = strrchr(name, ':');
    name = colon ? colon + 1 : name;
    *classes = '"';
    strcpy(escape(classes + 1, name, strnlen(name, most_text)), "\"");
#define NOTE(base) note_base<std::base>(#base)
    NOTE(invalid_argument), NOTE(domain_error), NOTE(length_error), NOTE(out_of_range), NOTE(logic_error);
    NOTE(range_error), NOTE(overflow_error), NOTE(underflow_error), NOTE(runtime_error), NOTE(exception);
#undef NOTE
}

// Nothing catches an exception, so the stack still shows where it was thrown.
[[noreturn]] void on_terminate() {
    const std::type_info* thrown = abi::__cxa_current_exception_type();
    if (!thrown) fail("other", "SIGABRT");
    const char* name = abi::__cxa_demangle(thrown->name(), nullptr, nullptr, nullptr);
    name = name ? name : thrown->name();
    note_classes(name);
    try {
        throw;
    } catch (const std::bad_array_new_length& error) {
        fail("other", name, error.what());
    } catch (const std::bad_alloc&) {
        fail("memory", name);
    } catch (const std::out_of_range& error) {
        const char* what = error.what();
        fail(strstr(what, "ap::at") ? "key" : strncmp(what, "sto", 3) ? "index" : "other", name, what);
    } catch (const std::exception& error) {
        fail("other", name, error.what());
    } catch (const std::string& text) {
        fail("other", "std::string", text.c_str());
    } catch (const char* text) {
        fail("other", name, text ? text : "");
    } catch (...) {
        fail("other", name);
    }
}

#ifdef _WIN32
void trace() {}
void watch_signals() {}
#else
uintptr_t stack_top, stack_size;

_Unwind_Reason_Code note_frame(_Unwind_Context* context, void*) {
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    address -= !interrupted;  // A return address may belong to the next line.
    Dl_info own, found;
    dladdr(&frames, &own);
    if (dladdr(reinterpret_cast<void*>(address), &found) && found.dli_fbase == own.dli_fbase) {
        size_t offset = address - reinterpret_cast<uintptr_t>(own.dli_fbase);
        snprintf(addresses + strlen(addresses), 20, "%zx ", offset);
    }
    return ++frames < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void trace() {
    if (!frames) _Unwind_Backtrace(note_frame, nullptr);
}

void on_signal(int number, siginfo_t* info, void*) {
    if (number == SIGABRT) fail("other", "SIGABRT");
    if (number == SIGILL) fail("other", "SIGILL");
    if (number == SIGFPE) fail("other", "SIGFPE");
    const uintptr_t address = reinterpret_cast<uintptr_t>(info->si_addr), page = 4096, slack = 1 << 20;
    if (address < stack_top && stack_top - address < stack_size + slack) {
        trace();
        // Few calls that fill the stack are not a recursion, but a huge local array.
        fail(frames == most_frames ? "recursion" : "memory", "stack overflow");
    }
    if (number == SIGSEGV && info->si_code == SEGV_MAPERR && address < page) fail("null", "null pointer");
    fail("other", number == SIGBUS ? "SIGBUS" : "SIGSEGV");
}

// The stack has to overflow before it passes the memory limit, or no one would say "recursion".
void size_stack() {
    rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    rlim_t wanted = strtoull(getenv("LABJUDGE_STACK_BYTES"), nullptr, 10);
    stack_size = limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(RLIMIT_STACK, &limit);
    stack_top = reinterpret_cast<uintptr_t>(&limit);
#ifdef __GLIBC__
    // A thread would otherwise reserve as much as the sandbox allows the main stack.
    pthread_attr_t usual;
    pthread_attr_init(&usual);
    pthread_attr_setstacksize(&usual, 8 << 20);
    pthread_setattr_default_np(&usual);
#endif
}

void watch_signals() {
    size_stack();
    static char spare[1 << 17];
    stack_t stack{};
    stack.ss_sp = spare;
    stack.ss_size = sizeof spare;
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (int number : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE}) sigaction(number, &action, nullptr);
}
#endif

// This is linked first, so it is made before the student's globals and outlives them.
struct Watch {
    Watch() {
        replies = fopen(getenv("LABJUDGE_REPLIES"), "ab");
        setvbuf(replies, nullptr, _IONBF, 0);
        std::set_terminate(on_terminate);
        watch_signals();
    }
    ~Watch() { fclose(replies); }
} watch;

struct Place {
    const char* file;
    unsigned line;
};

}  // namespace

void fail(const char* kind, const char* type, const char* message) {
    trace();
    reply(kind, type, message, addresses, 0);
}

// What -fsanitize makes the program call. Defining them here spares it the sanitizer's library.
extern "C" void __ubsan_handle_out_of_bounds(void* data, void*) {
    auto place = static_cast<const Place*>(data);
    reply("index", "array index", "", place->file, place->line);
}

extern "C" void __ubsan_handle_divrem_overflow(void* data, void*, void*) {
    auto place = static_cast<const Place*>(data);
    reply("zero_division", "division by zero", "", place->file, place->line);
}

extern "C" void __ubsan_handle_missing_return(void* data) {
    auto place = static_cast<const Place*>(data);
    reply("other", "missing return", "this function ended without returning a value", place->file, place->line);
}

}  // namespace labjudge

#if defined _GLIBCXX_RELEASE && _GLIBCXX_RELEASE >= 12
namespace std {
// What _GLIBCXX_ASSERTIONS calls, in place of the library's own, which would print and abort.
void __glibcxx_assert_fail(const char*, int, const char*, const char* condition) noexcept {
    bool index = strstr(condition, "size()") || strstr(condition, "empty()") || strstr(condition, "_M_len");
    bool null = strstr(condition, "pointer()") || strstr(condition, "nullptr");
    labjudge::fail(index ? "index" : null ? "null" : "other", "library check", condition);
}
}  // namespace std
#endif
