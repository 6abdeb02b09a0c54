/* Functions of Dev-C++, Turbo C and Visual Studio, to which allowances.py sends a student's calls.
   This precedes the student's code, so it is C89 and C++ at once, and includes only stdio.h. */
#pragma GCC system_header
#include <stdio.h>

#define LABJUDGE_FUNCTION static __inline__

/* The screen, colours, sounds and waiting are no part of an answer. */
LABJUDGE_FUNCTION int labjudge_zero(void) { return 0; }
#define labjudge_nothing(...) labjudge_zero()
#define labjudge_kbhit() 1

LABJUDGE_FUNCTION int labjudge_getch(void) {
    int key = getchar();
    return key == '\n' || key == EOF ? '\r' : key;
}

/* On Windows, fflush(stdin) drops the rest of the line. Here that is done only if the rest is blank. */
LABJUDGE_FUNCTION int labjudge_fflush(FILE* in) {
#ifdef __GLIBC__
    char* at = in->_IO_read_ptr;
    if (at == in->_IO_read_base || at[-1] == '\n') return 0;
    while (at < in->_IO_read_end && (*at == ' ' || *at == '\t' || *at == '\r')) ++at;
    if (at < in->_IO_read_end && *at == '\n') in->_IO_read_ptr = at + 1;
    return 0;
#else
    return fflush(in);
#endif
}

LABJUDGE_FUNCTION char* labjudge_read_line(char* line, size_t room) {
    size_t length = 0;
    int next;
    while ((next = getchar()) != EOF && next != '\n') {
        if (length + 1 < room) line[length++] = (char)next;
    }
    if (next == EOF && !length) return 0;
    line[length] = 0;
    return line;
}

LABJUDGE_FUNCTION char* labjudge_strrev(char* text) {
    char *left = text, *right = text + __builtin_strlen(text), kept;
    while (left + 1 < right) kept = *left, *left++ = *--right, *right = kept;
    return text;
}

LABJUDGE_FUNCTION char* labjudge_recase(char* text, char from, char to) {
    char* at;
    for (at = text; *at; ++at) {
        if (*at >= from && *at < from + 26) *at = (char)(*at - from + to);
    }
    return text;
}

/* As on Windows, a negative number has a sign only in base 10. */
LABJUDGE_FUNCTION char* labjudge_itoa(long value, char* text, int base) {
    unsigned long rest = value >= 0 ? (unsigned long)value : base == 10 ? -(unsigned long)value : (unsigned)value;
    char* at = text;
    do *at++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base];
    while (rest /= base);
    if (value < 0 && base == 10) *at++ = '-';
    *at = 0;
    return labjudge_strrev(text);
}

/* scanf_s takes a size after each pointer to characters, which scanf must not be given. */
LABJUDGE_FUNCTION int labjudge_scan(FILE* in, const char* text, const char* format, ...) {
    void* p[16] = {0};
    int count = 0;
    const char* at = format;
    __builtin_va_list given;
    __builtin_va_start(given, format);
    while (count < 16 && (at = __builtin_strchr(at, '%'))) {
        int stored = at[1] != '*' && at[1] != '%';
        at += 1 + __builtin_strspn(at + 1, "*0123456789hlLjzt");
        if (stored) p[count++] = __builtin_va_arg(given, void*);
        if (stored && (*at == 's' || *at == 'c' || *at == '[')) (void)__builtin_va_arg(given, unsigned);
        if (*at) ++at;
    }
    __builtin_va_end(given);
#define LABJUDGE_ALL p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11], p[12], p[13], p[14], p[15]
    return in ? fscanf(in, format, LABJUDGE_ALL) : sscanf(text, format, LABJUDGE_ALL);
}

LABJUDGE_FUNCTION int labjudge_fopen_s(FILE** file, const char* name, const char* mode) {
    return (*file = fopen(name, mode)) ? 0 : 2;
}

/* In C++, Visual Studio lets the size of an array be left out. */
#define LABJUDGE_SECOND(first, second, ...) second
#define LABJUDGE_LAST(...) LABJUDGE_THIRD(__VA_ARGS__, LABJUDGE_SECOND(__VA_ARGS__, ), )
#define LABJUDGE_THIRD(first, second, third, ...) third
#define LABJUDGE_DONE(call) ((void)call, labjudge_zero())

#define labjudge_gets(line) labjudge_read_line(line, (size_t)-1)
#define labjudge_gets_s(...) labjudge_read_line(LABJUDGE_SECOND(, __VA_ARGS__, ), LABJUDGE_SECOND(__VA_ARGS__, -1, ))
#define labjudge_flushall() labjudge_fflush(stdin)
#define labjudge_strlwr(text) labjudge_recase(text, 'A', 'a')
#define labjudge_strupr(text) labjudge_recase(text, 'a', 'A')
#define labjudge_scanf_s(...) labjudge_scan(stdin, 0, __VA_ARGS__)
#define labjudge_fscanf_s(in, ...) labjudge_scan(in, 0, __VA_ARGS__)
#define labjudge_sscanf_s(text, ...) labjudge_scan(0, text, __VA_ARGS__)
#define labjudge_strcpy_s(to, ...) LABJUDGE_DONE(__builtin_strcpy(to, LABJUDGE_LAST(to, __VA_ARGS__)))
#define labjudge_strcat_s(to, ...) LABJUDGE_DONE(__builtin_strcat(to, LABJUDGE_LAST(to, __VA_ARGS__)))
