// The faults that only C++ has: exceptions, and the library's own checks. faults.c has the others.
#include "faults.h"

#include <cxxabi.h>

#include <iostream>
#include <stdexcept>
#include <typeinfo>

#include "adapter.h"
#include "exceptions.h"
#include "text.h"

namespace labjudge {
namespace {

template <class Base> void note_base(const char* name) {
    try {
        throw;
    } catch (const Base&) {
        snprintf(labjudge_classes + strlen(labjudge_classes), 24, R"(,"%s")", name);
    } catch (...) {
    }
}

// The current exception's class, and the standard ones from which it derives.
void note_classes(const char* name) {
    const char* colon = strrchr(name, ':');
    name = colon ? colon + 1 : name;
    *labjudge_classes = '"';
    strcpy(escape(labjudge_classes + 1, name, strnlen(name, MOST_TEXT)), "\"");
#define NOTE(base) note_base<std::base>(#base)
    NOTE(invalid_argument), NOTE(domain_error), NOTE(length_error), NOTE(out_of_range), NOTE(logic_error);
    NOTE(range_error), NOTE(overflow_error), NOTE(underflow_error), NOTE(runtime_error), NOTE(exception);
#undef NOTE
}

// Nothing catches an exception, so the stack still shows where it was thrown.
[[noreturn]] void on_terminate() {
    if (abi::__cxa_current_exception_type()) describe_exception(fail);
    fail("other", "SIGABRT");
}

void flush_streams() {
    std::cout.flush();
    std::clog.flush();
}

// This is linked before the student's code, so it is made before their globals.
struct Watch {
    Watch() {
        labjudge_flush = flush_streams;
        std::set_terminate(on_terminate);
    }
} watch;

}  // namespace

void describe_exception(void (*report)(const char*, const char*, const char*)) {
    const std::type_info* thrown = abi::__cxa_current_exception_type();
    const char* name = abi::__cxa_demangle(thrown->name(), nullptr, nullptr, nullptr);
    name = name ? name : thrown->name();
    note_classes(name);
    try {
        throw;
    } catch (const std::bad_array_new_length& error) {
        report("other", name, error.what());
    } catch (const std::bad_alloc&) {
        report("memory", name, "");
    } catch (const std::out_of_range& error) {
        const char* what = error.what();
        report(strstr(what, "ap::at") ? "key" : strncmp(what, "sto", 3) ? "index" : "other", name, what);
    } catch (const std::exception& error) {
        report("other", name, error.what());
    } catch (const std::string& text) {
        report("other", "std::string", text.c_str());
    } catch (const char* text) {
        report("other", name, text ? text : "");
    } catch (...) {
        report("other", name, "");
    }
}

void fail(const char* kind, const char* type, const char* message) { labjudge_fail(kind, type, message); }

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
