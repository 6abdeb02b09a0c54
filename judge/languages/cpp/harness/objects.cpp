// The part of objects.h that does not depend on the student's classes.
//
// A sequence comes as the arguments of one call: how many calls it has, and a tuple for each. That
// holds its member, its target, its result, whether it prints, whether the sequence goes on after
// an exception, a list of the objects that it takes, and then its arguments.
#include "objects.h"

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "exceptions.h"
#include "faults.h"
#include "text.h"

namespace labjudge {
namespace {

enum Part { Member, Target, Result, Prints, GoesOn, Taken, Arguments };

struct Owned {
    void* object;
    void (*destroy)(void*);
};

struct State {
    const Value* call;
    void** objects;
    std::vector<Owned> owned;
    std::ostringstream text;
    std::string caught;
}* state;

long number(const Value& value) { return strtol(value.text, nullptr, 10); }
long part(Part which) { return number(state->call[which]); }

void mark() {
    std::cout.flush();
    fputc(0x1e, stdout);
    fflush(stdout);
}

std::string escaped(const char* text) {
    char out[6 * MOST_TEXT + 1];
    return {out, escape(out, text, strnlen(text, MOST_TEXT))};
}

void note_error(const char* kind, const char* type = "", const char* message = "") {
    std::string& caught = state->caught;
    caught += std::string(caught.empty() ? "" : ",") + "{\"call\":" + std::to_string(labjudge_call);
    caught += std::string(",\"kind\":\"") + kind + "\",\"type\":\"" + escaped(type);
    caught += "\",\"message\":\"" + escaped(message) + "\",\"classes\":[" + labjudge_classes + "]}";
    *labjudge_classes = 0;
    emit("null");
}

bool has_its_objects() {
    const Value& taken = state->call[Taken];
    for (Size i = 0; i < taken.size; ++i) {
        if (!state->objects[number(taken.items[i])]) return false;
    }
    return true;
}

// An exception that is no answer is not caught, so that the stack still shows its line.
bool attempt(bool (*perform)(Size)) {
    if (!part(GoesOn)) return perform(part(Member));
    try {
        return perform(part(Member));
    } catch (...) {
        describe_exception(note_error);
        return true;
    }
}

}  // namespace

const Value& argument_at(Size position) { return state->call[Arguments + position]; }

void* object_at(long position) { return state->objects[position < 0 ? part(Target) : number(argument_at(position))]; }

void keep(const void* result) {
    if (part(Result) >= 0) state->objects[part(Result)] = const_cast<void*>(result);
    emit(result ? "true" : "null");
}

void own(void* object, void (*destroy)(void*)) { state->owned.push_back({object, destroy}); }

void disown(void* object) {
    for (Owned& each : state->owned) {
        if (each.object == object) each.destroy = [](void*) {};
    }
}

std::ostream& new_text() { return state->text = std::ostringstream(); }

void emit_text() {
    const std::string text = state->text.str();
    emit_string(text.data(), text.size());
}

void run_calls(const Value* arguments, bool (*perform)(Size)) {
    const long count = number(*arguments++);
    State own;
    state = &own;
    own.objects = static_cast<void**>(allocate(count * sizeof(void*)));
    bool first = true, made = true;
    emit("[");
    for (labjudge_call = 0; made && labjudge_call < count; ++labjudge_call) {
        own.call = arguments[labjudge_call].items;
        emit_item(first);
        if (part(Prints)) mark();
        if (!has_its_objects()) note_error("null");
        else if (!(made = attempt(perform))) note_error("signature");
        if (part(Prints)) mark();
    }
    labjudge_call = -1;
    for (Size i = own.owned.size(); i--;) own.owned[i].destroy(own.owned[i].object);
    emit("],\"caught\":[");
    emit(own.caught.c_str());
    emit("]");
}

}  // namespace labjudge
