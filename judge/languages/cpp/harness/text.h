// Text and floats as JSON.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

// The length of the UTF-8 sequence of several bytes that starts here, or 0 if it is not valid.
static inline size_t sequence_length(const unsigned char* text, size_t size) {
    size_t length = *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : 2;
    if (*text < 0xC2 || *text > 0xF4 || length > size) return 0;
    unsigned point = *text & (0x7F >> length);
    for (size_t i = 1; i < length; ++i) {
        if (text[i] >> 6 != 2) return 0;
        point = point << 6 | (text[i] & 0x3F);
    }
    const unsigned least[] = {0x80, 0x800, 0x10000};
    bool surrogate = point >= 0xD800 && point <= 0xDFFF;
    return point < least[length - 2] || point > 0x10FFFF || surrogate ? 0 : length;
}

// Writes at most 6 * size + 1 bytes at `out`, and returns where its final zero is.
static inline char* escape(char* out, const char* text, size_t size) {
    const unsigned char *at = (const unsigned char*)text, *end = at + size;
    while (at < end) {
        size_t length = *at < 0x80 ? *at >= ' ' && *at != '"' && *at != '\\' : sequence_length(at, end - at);
        if (length) {
            memcpy(out, at, length);
            out += length;
            at += length;
        } else {
            out += snprintf(out, 7, "\\u%04x", *at < 0x80 ? *at : 0xFFFD);
            ++at;
        }
    }
    *out = 0;
    return out;
}

// The result may be in `text`, which has room for 32 bytes.
static inline const char* real_as_json(char* text, double value) {
    if (isnan(value)) return "{\"float\":\"nan\"}";
    if (isinf(value)) return value > 0 ? "{\"float\":\"inf\"}" : "{\"float\":\"-inf\"}";
    snprintf(text, 32, "%.16e", value);
    text[1 + (*text == '-')] = '.';  // Whatever locale the student has set.
    return text;
}
