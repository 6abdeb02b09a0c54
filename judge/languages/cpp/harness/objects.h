// Make a sequence of calls on objects, as judge.languages.classes describes it.
//
// A constructor or an overloaded method has no address from which to deduce its parameters. So
// each argument is a stand-in, which turns into whichever fitting type the student has declared.
#ifndef LABJUDGE_OBJECTS_H
#define LABJUDGE_OBJECTS_H

#include <iosfwd>

#include "adapter.h"

namespace labjudge {

// In objects.cpp. `perform` makes the current call, or returns false if the class has no way to.
void run_calls(const Value* arguments, bool (*perform)(Size member));
const Value& argument_at(Size position);
void* object_at(long position);  // The target is at -1.
void keep(const void* result);
void own(void* object, void (*destroy)(void*));
void disown(void* object);
std::ostream& new_text();
void emit_text();

// It is destroyed when the sequence is over.
template <class T> T* owned(T* made) {
    own(made, [](void* object) { delete static_cast<T*>(object); });
    return made;
}

template <bool> struct Only {};
template <> struct Only<true> { using type = int; };

// `kind` is the first letter of a bank's type. The closest types are tried before the `loose` ones.
template <char kind, bool loose, class T> constexpr bool fits() {
    if constexpr (kind == 'b') return same<T, bool> || (loose && is_integer<T>);
    else if constexpr (kind == 'i') return is_integer<T> || (loose && is_float<T>);
    else if constexpr (kind == 'f') return same<T, double> || (loose && is_float<T>);
    else if constexpr (kind == 's') return is_string<T> || (loose && one_of<T, char, char*, const char*>);
    else if constexpr (is_string<T>) return false;
    else if constexpr (is_sequence<T> || is_keyed<T> || is_fixed<T> || is_optional<T>) return true;
    else if constexpr (is_record<T> || is_node<pointee<T>> || is_pair<T>) return true;
    else return loose && (is_pointer<T> || is_smart<T> || is_tuple<T>);
}

template <char kind, bool loose> struct Given {
    Size position;
    template <class T, typename Only<fits<kind, loose, bare<T>>()>::type = 0> operator T&() const {
        return *labjudge::owned(new bare<T>(made_from<bare<T>>(argument_at(position))));
    }
};

template <class T> struct Either {
    T* object;
    operator T&() const { return *object; }
    operator T*() const { return disown(object), object; }  // Its receiver may delete it.
};

struct Text {};
template <class T> struct Items { T& range; };

// What the generated code makes its calls with. Behind `auto`, a missing member is no error.
struct Operands {
    template <class T> static T& object(long position) { return *static_cast<T*>(object_at(position)); }
    template <class T> static Either<T> either(long position) { return {&object<T>(position)}; }
    template <char kind, bool loose> static Given<kind, loose> given(Size position) { return {position}; }
    template <class T, class... A> static auto make(A&&... each) -> decltype(new T(each...)) {
        return labjudge::owned(new T(each...));
    }
    template <class T, class... A> static auto fill(A&&... each) -> decltype(new T{each...}) {
        return labjudge::owned(new T{each...});
    }
    template <class T> static auto assign(T& field, Size position) -> decltype(void(field = some<T>())) {
        field = made_from<T>(argument_at(position));
    }
    template <class T> static auto items(T& range) -> decltype(void(range.begin() != range.end()), Items<T>{range}) {
        return {range};
    }
    static std::ostream& text() { return new_text(); }
};

template <class T> void write_answer(const T& value) { labjudge::write(value); }
inline void write_answer(Text) { emit_text(); }
template <class T> void write_answer(Items<T> items) {
    bool first = true;
    emit("[");
    for (auto&& item : items.range) emit_item(first), labjudge::write(item);
    emit("]");
}

template <class T> constexpr bool is_reference = false;
template <class T> constexpr bool is_reference<T&> = true;

// A reference to another class's object is copied, as it may lie in a vector that will grow.
template <class Made, class Owner, class Use> void keep_result(Use use) {
    using Result = decltype(use(Operands()));
    using Own = bare<Result>;
    if constexpr (same<Own, Made>) {
        if constexpr (is_reference<Result> && (same<Made, Owner> || !is_copyable<Made>)) keep(__builtin_addressof(use(Operands())));
        else keep(labjudge::owned(new Made(use(Operands()))));
    } else if constexpr (__is_base_of(Made, pointee<Own>)) {
        keep(static_cast<const Made*>(labjudge::address(*labjudge::owned(new Own(use(Operands()))))));
    } else if constexpr (is_optional<Own>) {
        if constexpr (same<typename Own::value_type, Made>) {
            Own& made = *labjudge::owned(new Own(use(Operands())));
            keep(made ? __builtin_addressof(*made) : nullptr);
        } else {
            fail("signature");
        }
    } else {
        fail("signature");
    }
}

template <class Use, class = void> constexpr bool is_usable = false;
template <class Use> constexpr bool is_usable<Use, decltype(void(some<Use>()(Operands())))> = true;

// Makes the call in the first of these ways that compiles. `Made` is void if it makes no object.
template <class Made, class Owner> bool perform() { return false; }
template <class Made, class Owner, class Use, class... Rest> bool perform(Use use, Rest... rest) {
    if constexpr (!is_usable<Use>) return labjudge::perform<Made, Owner>(rest...);
    else if constexpr (same<decltype(use(Operands())), void>) use(Operands()), emit("null");
    else if constexpr (same<Made, void>) labjudge::write_answer(use(Operands()));
    else labjudge::keep_result<Made, Owner>(use);
    return true;
}

}  // namespace labjudge

#endif
