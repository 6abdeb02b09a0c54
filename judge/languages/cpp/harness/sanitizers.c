// Reply with what a sanitizer has found, in place of its report. Only for explaining a failure.
#include <stddef.h>

#include "faults.h"

const char* __asan_get_report_description(void);

// The sandbox hides /proc, where the options would be read from. faults.c handles signals.
const char* __asan_default_options(void) {
    return "detect_leaks=0:symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
           "allocator_may_return_null=1:alloc_dealloc_mismatch=1:new_delete_type_mismatch=0:"
           "detect_stack_use_after_return=1:detect_odr_violation=0:quarantine_size_mb=32:malloc_context_size=0:"
           "malloc_fill_byte=0:max_malloc_fill_size=1048576";
}

static void found(const char* what) { labjudge_fail("other", "sanitizer", what); }

void __asan_on_error(void) { found(__asan_get_report_description()); }

void __ubsan_handle_add_overflow(void* place, void* left, void* right) { found("integer-overflow"); }
void __ubsan_handle_sub_overflow(void* place, void* left, void* right) { found("integer-overflow"); }
void __ubsan_handle_mul_overflow(void* place, void* left, void* right) { found("integer-overflow"); }
void __ubsan_handle_negate_overflow(void* place, void* value) { found("integer-overflow"); }
void __ubsan_handle_shift_out_of_bounds(void* place, void* left, void* right) { found("shift-exponent"); }

void __asan_poison_memory_region(void* start, size_t size);
void labjudge_poison(void* start, size_t size) { __asan_poison_memory_region(start, size); }
