// Read a request's arguments (judge.languages.protocol), and write a result (judge.languages.protocol).
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "adapter.h"
#include "text.h"

namespace labjudge {
namespace {

const Size most_items = 500000, most_characters = 4000000;

char* cursor;
char* json;
Size json_size, json_room, items, characters;
void** allocations;
bool started, calling;

char* token() {
    char* start = cursor;
    cursor = strchr(cursor, ' ');
    *cursor++ = 0;
    return start;
}

// A type is written as the letters of Value::Kind, each before its parts: "lli", "dsi". An
// optional is "oi", a tuple "(is)" and a record "{x:iy:i}".
const char* after(const char* type) {
    switch (*type) {
        case 'o': case Value::List: case Value::Linked: case Value::Tree:
            return after(type + 1);
        case Value::Dict:
            return after(after(type + 1));
        case Value::Tuple: case Value::Record:
            for (char kind = *type++; *type != ')' && *type != '}';) {
                type = after(kind == Value::Record ? strchr(type, ':') + 1 : type);
            }
    }
    return type + 1;
}

Value parse(char kind, const char* parts);

// A tuple, a record, or the two parts of a dict's entry.
Value parse_parts(char kind, const char* parts, Size most) {
    auto start = [kind](const char* part) { return kind == Value::Record ? strchr(part, ':') + 1 : part; };
    Value value{Value::Kind(kind), nullptr, 0, nullptr};
    for (auto part = parts; value.size < most && *part != ')' && *part != '}'; part = after(start(part))) ++value.size;
    value.items = static_cast<Value*>(allocate(value.size * sizeof(Value)));
    for (Size i = 0; i < value.size; ++i, parts = after(start(parts))) {
        value.items[i] = parse(*start(parts), start(parts) + 1);
        value.items[i].field = parts;
    }
    return value;
}

Value parse(char kind, const char* parts) {
    if (kind == Value::Tuple || kind == Value::Record) return parse_parts(kind, parts, -1);
    if (kind == 'o' && *token() == '1') return parse(*parts, parts + 1);
    if (kind == 'o' || kind == Value::None) return {Value::None, nullptr, 0, nullptr};
    Value value{Value::Kind(kind), token(), 0, nullptr};
    if (kind == Value::Bool || kind == Value::Int || kind == Value::Float) return value;
    value.size = strtoull(value.text, nullptr, 10);
    if (kind == Value::Str) {
        value.text = cursor;
        cursor += value.size;
        *cursor++ = 0;
        return value;
    }
    value.items = static_cast<Value*>(allocate(value.size * sizeof(Value)));
    for (Size i = 0; i < value.size; ++i) {
        if (kind == Value::Dict) value.items[i] = parse_parts(Value::Tuple, parts, 2);
        else value.items[i] = kind == Value::Tree ? parse('o', parts) : parse(*parts, parts + 1);
    }
    return value;
}

char* room_for(Size bytes) {
    if (json_size + bytes > json_room) {
        json = static_cast<char*>(realloc(json, json_room = 2 * (json_size + bytes)));
        if (!json) fail("memory");
    }
    return json + json_size;
}

void count(Size more) {
    if ((characters += more) > most_characters) fail("too_large");
}

void on_exit_in_call() {
    if (calling) fail("exit");
}

}  // namespace

// Zeroed, and freed when the step is over.
void* allocate(Size bytes) {
    const Size header = 2;  // Two pointers keep malloc's alignment.
    auto block = static_cast<void**>(calloc(1, header * sizeof(void*) + bytes));
    if (!block) fail("memory");
    *block = allocations;
    allocations = block;
    return block + header;
}

void expect(const Value& value, Value::Kind kind) {
    if (value.kind != kind) fail("signature");
}

void expect_parts(const Value& value, Size count) {
    if (value.kind != Value::Tuple) expect(value, Value::List);
    if (value.size != count) fail("signature");
}

const Value& field_of(const Value& record, const char* name) {
    expect(record, Value::Record);
    for (Size i = 0, size = strlen(name); i < record.size; ++i) {
        const char* field = record.items[i].field;
        if (!strncmp(field, name, size) && field[size] == ':') return record.items[i];
    }
    fail("signature");
}

// `slots` is a hash table of each node's number plus one, and is never more than half full.
long Nodes::number(const void* node) {
    if (!node) return -1;
    auto slot = [this](const void* wanted) -> Size& {
        Size at = (reinterpret_cast<Size>(wanted) >> 3) * 0x9E3779B97F4A7C15ull >> 20;
        while (slots[at %= 2 * room] && found[slots[at] - 1] != wanted) ++at;
        return slots[at];
    };
    if (size == room) {
        room = room ? 4 * room : 16;
        auto more = static_cast<const void**>(allocate(room * sizeof *found));
        for (Size i = 0; i < size; ++i) more[i] = found[i];
        found = more;
        slots = static_cast<Size*>(allocate(2 * room * sizeof *slots));
        for (Size i = 0; i < size; ++i) slot(found[i]) = i + 1;
    }
    Size& own = slot(node);
    if (!own) {
        found[size] = node;
        own = ++size;
    }
    return own - 1;
}

void expect_room(const Value& value, Size room) {
    if (value.size > room) fail("narrow_argument");
}

void read_integer(const Value& value, bool is_signed, Size bits, bool& negative, unsigned long long& size) {
    if (value.kind != Value::Bool) expect(value, Value::Int);
    negative = *value.text == '-';
    errno = 0;
    size = strtoull(value.text + negative, nullptr, 10);
    bits -= is_signed;
    if (errno || (negative && !is_signed) || (bits < 64 && (size - negative) >> bits)) fail("narrow_argument");
}

double read_float(const Value& value) {
    if (value.kind != Value::Int) expect(value, Value::Float);
    return strtod(value.text, nullptr);
}

void emit(const char* text) {
    Size size = strlen(text);
    memcpy(room_for(size + 1), text, size + 1);
    json_size += size;
}

void emit_item(bool& first) {
    if (++items > most_items) fail("too_large");
    if (!first) emit(",");
    first = false;
}

// A negative number comes as its complement, since the least one has no opposite.
void emit_integer(bool negative, unsigned long long high, unsigned long long low) {
    if (negative && !++low) ++high;
    unsigned long long limbs[] = {high >> 32, high & 0xFFFFFFFF, low >> 32, low & 0xFFFFFFFF};
    char digits[48] = {}, *start = digits + 47;
    do {
        unsigned long long rest = 0;
        for (auto& limb : limbs) {
            limb |= rest << 32;
            rest = limb % 10;
            limb /= 10;
        }
        *--start = char('0' + rest);
    } while (limbs[0] | limbs[1] | limbs[2] | limbs[3]);
    if (negative) *--start = '-';
    count(strlen(start));
    emit(start);
}

void emit_float(double value) {
    char text[32];
    emit(real_as_json(text, value));
}

void emit_string(const char* text, Size size) {
    count(size + 2);
    emit("\"");
    char* end = escape(room_for(6 * size + 1), text, size);
    json_size = end - json;
    emit("\"");
}

// The compiler's name for write<T> ends in "T = the type]".
void emit_object(const char* pretty_function) {
    const char* name = strstr(pretty_function, "T = ");
    name = name ? name + 4 : pretty_function;
    emit("{\"object\":");
    emit_string(name, strlen(name) - 1);
    emit("}");
}

// Runs a step of protocol.py, where a call has the types of its arguments before them.
// The caller frees the result.
extern "C" char* labjudge_step(char* step) {
    cursor = step;
    token();  // Whether more steps follow is the host's concern.
    unsigned seed = strtoul(token(), nullptr, 10);
    if (!started) {
        started = true;
        srand(seed);
        atexit(on_exit_in_call);
    }
    json = nullptr;
    json_size = json_room = items = characters = 0;
    if (strcmp(token(), "call")) fail("other", "unknown step");
    Size function = strtoul(token(), nullptr, 10);
    const char* type = parse(Value::Str, "").text;
    auto arguments = static_cast<Value*>(allocate(strlen(type) * sizeof(Value)));
    for (Value* next = arguments; *type; type = after(type)) *next++ = parse(*type, type + 1);
    calling = true;
    dispatch(function, arguments);
    calling = false;
    while (void** block = allocations) {
        allocations = static_cast<void**>(*block);
        free(block);
    }
    return json;
}

}  // namespace labjudge
