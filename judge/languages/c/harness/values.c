// Read a request's tokens one by one, and write a result (judge.languages.protocol). See glue.h.
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "faults.h"
#include "text.h"

enum { MOST_ITEMS = 500000, MOST_CHARACTERS = 4000000, BUFFER_BYTES = 8 << 20, MOST_BUFFERS = 16 };

// Generated after the student's code: calls the lab's function with that number.
void labjudge_dispatch(long function);
// There when a failure is being explained.
__attribute__((weak)) void labjudge_poison(void* start, size_t size) {}

static char *cursor, *json;
static size_t json_size, json_room, items, characters;
static void* buffers[MOST_BUFFERS];
static int buffers_used;
static bool started, calling;

static char* token(void) {
    char* start = cursor;
    cursor = strchr(cursor, ' ');
    *cursor++ = 0;
    return start;
}

static void* zeroed(size_t bytes) {
    void* block = calloc(1, bytes);
    if (!block) labjudge_fail("memory", "", "");
    return block;
}

// Zeros follow the items, so that reading one too far is the same on every run.
// This is never freed, since the student's code may do that.
void* labjudge_allocate(long count, long size) {
    char* block = zeroed((count + 2) * size + 1);
    labjudge_poison(block + count * size, 2 * size + 1);
    return block;
}

// Room for a result whose size is not known. Only the pages that are used cost anything.
void* labjudge_buffer(void) {
    if (buffers_used == MOST_BUFFERS) labjudge_fail("signature", "", "");
    return buffers[buffers_used++] = zeroed(BUFFER_BYTES);
}

long labjudge_length(void) { return strtol(token(), NULL, 10); }

long* labjudge_shape(void) {
    const long count = labjudge_length();
    long* shape = zeroed((count + 1) * sizeof *shape);
    for (long i = 0; i < count; ++i) shape[i] = labjudge_length();
    return shape;
}

void labjudge_wrong_parameters(void) { labjudge_fail("signature", "", ""); }

void labjudge_expect_room(long count, long room) {
    if (count > room) labjudge_fail("narrow_argument", "", "");
}

long long labjudge_integer(int bytes, int is_signed) {
    const char* text = token();
    const bool negative = *text == '-';
    errno = 0;
    const unsigned long long size = strtoull(text + negative, NULL, 10);
    const int bits = 8 * bytes - is_signed;
    const bool too_wide = bits < 64 && (size - negative) >> bits;
    if (errno || (negative && !is_signed) || too_wide) labjudge_fail("narrow_argument", "", "");
    return negative ? -size : size;
}

double labjudge_real(void) { return strtod(token(), NULL); }

void labjudge_read_text(void* into, long room, int is_pointer, int is_character) {
    const long size = labjudge_length();
    // A function may make its string longer, as a caller with a large array would let it.
    if (is_pointer) into = *(char**)into = labjudge_allocate(4 * size + 256, 1);
    else if (is_character) labjudge_expect_room(size != 1, 0);
    else labjudge_expect_room(size, room);
    memcpy(into, cursor, size);
    cursor += size + 1;
}

static char* room_for(size_t bytes) {
    if (json_size + bytes > json_room) {
        json = realloc(json, json_room = 2 * (json_size + bytes));
        if (!json) labjudge_fail("memory", "", "");
    }
    return json + json_size;
}

void labjudge_emit(const char* text) {
    const size_t size = strlen(text);
    memcpy(room_for(size + 1), text, size + 1);
    json_size += size;
}

void labjudge_emit_item(long index) {
    if (++items > MOST_ITEMS) labjudge_fail("too_large", "", "");
    if (index) labjudge_emit(",");
}

void labjudge_emit_signed(long long value) { json_size += snprintf(room_for(24), 24, "%lld", value); }
void labjudge_emit_unsigned(unsigned long long value) { json_size += snprintf(room_for(24), 24, "%llu", value); }
void labjudge_emit_truth(bool value) { labjudge_emit(value ? "true" : "false"); }

void labjudge_emit_real(double value) {
    char text[32];
    labjudge_emit(real_as_json(text, value));
}

static void emit_bytes(const char* text, size_t size) {
    if ((characters += size + 2) > MOST_CHARACTERS) labjudge_fail("too_large", "", "");
    labjudge_emit("\"");
    char* end = escape(room_for(6 * size + 1), text, size);
    json_size = end - json;
    labjudge_emit("\"");
}

void labjudge_emit_character(char letter) { emit_bytes(&letter, 1); }
void labjudge_emit_text(const char* text) { text ? emit_bytes(text, strlen(text)) : labjudge_emit("null"); }

// The nodes that have been met, in order, and a hash table of their numbers plus one.
static const void** nodes;
static size_t *slots, node_count, slot_count;

static size_t* slot_of(const void* node) {
    size_t at = (uintptr_t)node / 16 % slot_count;
    while (slots[at] && nodes[slots[at] - 1] != node) at = (at + 1) % slot_count;
    return &slots[at];
}

static size_t number_of(const void* node) {
    if (2 * node_count >= slot_count) {
        free(slots);
        slots = zeroed((slot_count = 4 * node_count + 61) * sizeof *slots);
        if (!(nodes = realloc(nodes, slot_count * sizeof *nodes))) labjudge_fail("memory", "", "");
        for (size_t i = 0; i < node_count; ++i) *slot_of(nodes[i]) = i + 1;
    }
    size_t* slot = slot_of(node);
    if (!*slot) nodes[(*slot = ++node_count) - 1] = node;
    return *slot - 1;
}

void labjudge_first_node(const void* node) {
    node_count = slot_count = 0;
    number_of(node);
}

const void* labjudge_node(size_t number) { return number < node_count ? nodes[number] : NULL; }

void labjudge_emit_link(const void* node) {
    labjudge_emit(",");
    labjudge_emit_signed(node ? (long long)number_of(node) : -1);
}

// What glibc's `assert` calls. It stands for an exception in a starter file.
void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
    if (!strcmp(condition, "!\"not written yet\"")) labjudge_fail("other", "assert", "not written yet");
    labjudge_fail("other", "assert", condition);
}

static void on_exit_in_call(void) {
    if (calling) labjudge_fail("exit", "", "");
}

// Runs a step of protocol.py, where a call has the shapes of its arguments before them.
// The caller frees the result.
char* labjudge_step(char* step) {
    cursor = step;
    token();  // Whether more steps follow is the host's concern.
    const unsigned seed = labjudge_length();
    if (!started) {
        started = true;
        srand(seed);
        atexit(on_exit_in_call);
    }
    json = NULL;
    json_size = json_room = items = characters = 0;
    if (strcmp(token(), "call")) labjudge_fail("other", "unknown step", "");
    calling = true;
    labjudge_dispatch(labjudge_length());
    calling = false;
    while (buffers_used) free(buffers[--buffers_used]);
    return json;
}
