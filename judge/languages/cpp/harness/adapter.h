// Call a function through the types that the student declared for it.
//
// This precedes the student's code. It includes nothing, and knows a container by its members,
// so that it brings in no name that the student did not ask for.
#ifndef LABJUDGE_ADAPTER_H
#define LABJUDGE_ADAPTER_H

namespace labjudge {

using Size = decltype(sizeof 0);

// An argument, as the bank typed it. A dict's items are tuples.
struct Value {
    enum Kind : char { Bool = 'b', Int = 'i', Float = 'f', Str = 's', List = 'l', Tuple = 't', Dict = 'd' };
    Kind kind;
    char* text;
    Size size;
    Value* items;
};

// In faults.cpp. It replies with an error and ends the process.
[[noreturn]] void fail(const char* kind, const char* type = "", const char* message = "");

// In values.cpp.
void* allocate(Size bytes);
void expect(const Value&, Value::Kind);
void expect_pair(const Value&);
void expect_room(const Value&, Size room);
void read_integer(const Value&, bool is_signed, Size bits, bool& negative, unsigned long long& size);
double read_float(const Value&);
void emit(const char* json);
void emit_item(bool& first);
void emit_integer(bool negative, unsigned long long high, unsigned long long low);
void emit_float(double);
void emit_string(const char* text, Size size);
void emit_object(const char* pretty_function);

// Generated after the student's code: calls the lab's function with that number.
void dispatch(Size function, const Value* arguments);

template <class...> struct Types {};
struct Second {};
struct First : Second {};
template <class T> T&& some();

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
template <class T, class... Each> constexpr bool one_of = (same<T, Each> || ...);

template <class T> struct Bare { using type = T; };
template <class T> struct Bare<const T> { using type = T; };
template <class T> struct Bare<T&> : Bare<T> {};
template <class T> struct Bare<T&&> : Bare<T> {};
template <class T> using bare = typename Bare<T>::type;

template <class T> constexpr bool is_pointer = false;
template <class T> constexpr bool is_pointer<T*> = true;
template <class T> constexpr Size extent = 0;
template <class T, Size N> constexpr Size extent<T[N]> = N;
template <class T> constexpr Size arguments_of = 0;
template <template <class...> class T, class... A> constexpr Size arguments_of<T<A...>> = sizeof...(A);
template <class T> constexpr bool is_float = one_of<T, float, double, long double>;
template <class T>
constexpr bool is_integer = one_of<T, signed char, unsigned char, short, unsigned short, int, unsigned,
#ifdef __SIZEOF_INT128__
                                   __int128, unsigned __int128,
#endif
                                   long, unsigned long, long long, unsigned long long>;

struct Anything { template <class T> operator T() const; };

#define LABJUDGE_TRAIT(name, ...)                               \
    template <class T, class = void> constexpr bool name = false; \
    template <class T> constexpr bool name<T, decltype(void((__VA_ARGS__)))> = true;
LABJUDGE_TRAIT(is_makeable, T())
LABJUDGE_TRAIT(is_string, some<const char*&>() = some<T&>().data(), T::npos)
LABJUDGE_TRAIT(is_range, some<T&>().begin(), some<typename T::value_type*>())
LABJUDGE_TRAIT(is_sequence, some<T&>().push_back(some<typename T::value_type>()))
LABJUDGE_TRAIT(is_fixed, some<T&>().fill(some<typename T::value_type>()))
LABJUDGE_TRAIT(is_keyed, some<typename T::key_type*>())
LABJUDGE_TRAIT(is_map, some<typename T::mapped_type*>())
LABJUDGE_TRAIT(is_optional, some<T&>().has_value(), *some<T&>())
LABJUDGE_TRAIT(is_tuple, T(tuple_cat(some<T&>())))
LABJUDGE_TRAIT(takes_two, T{Anything(), Anything()})
LABJUDGE_TRAIT(takes_three, T{Anything(), Anything(), Anything()})
LABJUDGE_TRAIT(takes_four, T{Anything(), Anything(), Anything(), Anything()})
LABJUDGE_TRAIT(is_pair, some<typename T::second_type*>())
#undef LABJUDGE_TRAIT

// How many members a pair, a tuple or a small plain struct has; otherwise 0.
template <class T> constexpr Size members() {
    if constexpr (is_pair<T>) return 2;
    else if constexpr (!__is_class(T)) return 0;
    else if constexpr (__is_aggregate(T)) return takes_four<T> ? 0 : takes_three<T> ? 3 : 2 * takes_two<T>;
    else if constexpr (is_tuple<T>) return arguments_of<T>;
    else return 0;
}

template <class T> void read(const Value& value, T& into);

template <class T> T made_from(const Value& value) {
    T made{};
    labjudge::read(value, made);
    return made;
}

template <class T> void read_items(const Value& value, T* items, Size room) {
    expect_room(value, room);
    if constexpr (same<T, char>) {
        if (value.kind == Value::Str) return void(__builtin_memcpy(items, value.text, value.size));
    }
    expect(value, Value::List);
    for (Size i = 0; i < value.size; ++i) labjudge::read(value.items[i], items[i]);
}

template <class T> void read(const Value& value, T& into) {
    if constexpr (is_integer<T> || one_of<T, bool, char>) {
        if (same<T, char> && value.kind == Value::Str) {
            if (value.size != 1) fail("narrow_argument");
            into = value.text[0];
            return;
        }
        bool negative;
        unsigned long long size;
        read_integer(value, T(-1) < T(0), same<T, bool> ? 1 : 8 * sizeof(T), negative, size);
        into = negative ? T(-T(size - 1) - 1) : T(size);
    } else if constexpr (is_float<T>) {
        into = read_float(value);
    } else if constexpr (extent<T> > 0) {
        labjudge::read_items(value, into, extent<T>);
    } else if constexpr (is_pointer<T> && !one_of<T, void*, const void*>) {
        // Zeros follow the items: they end a string, and reading one too far is the same each run.
        using Item = bare<decltype(*into)>;
        Item* items;
        if constexpr (__is_trivial(Item)) items = static_cast<Item*>(allocate((value.size + 2) * sizeof(Item)));
        else items = new Item[value.size + 2]();
        labjudge::read_items(value, items, value.size);
        into = items;
    } else if constexpr (is_string<T>) {
        expect(value, Value::Str);
        into = T(value.text, value.size);
    } else if constexpr (is_map<T>) {
        expect(value, Value::Dict);
        for (Size i = 0; i < value.size; ++i) {
            const Value* entry = value.items[i].items;
            labjudge::read(entry[1], into[made_from<typename T::key_type>(entry[0])]);
        }
    } else if constexpr (is_sequence<T>) {
        expect(value, Value::List);
        for (Size i = 0; i < value.size; ++i) into.push_back(made_from<typename T::value_type>(value.items[i]));
    } else if constexpr (is_fixed<T>) {
        if (value.kind == Value::Tuple) {
            labjudge::read_items({Value::List, value.text, value.size, value.items}, into.data(), into.size());
        } else {
            labjudge::read_items(value, into.data(), into.size());
        }
    } else if constexpr (members<T>() == 2) {
        expect_pair(value);
        auto& [first, second] = into;
        labjudge::read(value.items[0], first);
        labjudge::read(value.items[1], second);
    } else {
        fail("signature");
    }
}

template <class T> void write(const T& value);

template <class... Parts> void write_tuple(const Parts&... parts) {
    bool first = true;
    emit("{\"tuple\":[");
    ((emit_item(first), labjudge::write(parts)), ...);
    emit("]}");
}

template <class T> void write_range(const T& range, const char* before, const char* after) {
    bool first = true;
    emit(before);
    for (const typename T::value_type& item : range) {
        emit_item(first);
        labjudge::write(item);
    }
    emit(after);
}

// The judge cannot use a list as a key.
template <class T> constexpr bool has_hashable_keys() {
    if constexpr (is_keyed<T>) return is_string<typename T::key_type> || !is_range<typename T::key_type>;
    else return false;
}

template <class T> void write(const T& value) {
    if constexpr (same<T, bool>) {
        emit(value ? "true" : "false");
    } else if constexpr (same<T, char>) {
        emit_string(&value, 1);
    } else if constexpr (is_integer<T>) {
        bool negative = value < T(0);
        T size = negative ? T(~value) : value;
        if constexpr (sizeof(T) > 8) emit_integer(negative, size >> 64, size);
        else emit_integer(negative, 0, size);
    } else if constexpr (is_float<T>) {
        emit_float(value);
    } else if constexpr (one_of<T, char*, const char*>) {
        value ? emit_string(value, __builtin_strlen(value)) : emit("null");
    } else if constexpr (is_string<T>) {
        emit_string(value.data(), value.size());
    } else if constexpr (has_hashable_keys<T>()) {
        labjudge::write_range(value, is_map<T> ? "{\"dict\":[" : "{\"set\":[", "]}");
    } else if constexpr (is_range<T>) {
        labjudge::write_range(value, "[", "]");
    } else if constexpr (is_optional<T>) {
        value ? labjudge::write(*value) : emit("null");
    } else if constexpr (members<T>() == 2) {
        const auto& [first, second] = value;
        labjudge::write_tuple(first, second);
    } else if constexpr (members<T>() == 3) {
        const auto& [first, second, third] = value;
        labjudge::write_tuple(first, second, third);
    } else {
        emit_object(__PRETTY_FUNCTION__);
    }
}

template <class Call, class... Ready> void feed(Call call, const Value*, Types<>, Ready&&... ready) {
    if constexpr (same<decltype(call(static_cast<Ready&&>(ready)...)), void>) {
        call(static_cast<Ready&&>(ready)...);
        emit("null");
    } else {
        labjudge::write(call(static_cast<Ready&&>(ready)...));
    }
}

template <class Call, class Next, class... Rest, class... Ready>
void feed(Call call, const Value* arguments, Types<Next, Rest...>, Ready&&... ready) {
    if constexpr (is_makeable<bare<Next>> || extent<bare<Next>> > 0) {
        bare<Next> next{};
        labjudge::read(*arguments, next);
        labjudge::feed(call, arguments + 1, Types<Rest...>(), static_cast<Ready&&>(ready)..., static_cast<Next&&>(next));
    } else {
        fail("signature");
    }
}

// Hides the owner behind a template, where a missing or private member is no compile error.
template <class Picker, class Owner> struct Probe : Picker { using labjudge_owner = Owner; };

// On the heap, as its members may be large arrays.
template <class Owner> auto instance() -> decltype(*new Owner()) { return *new Owner(); }

template <class Call, class Probe, class... A>
auto can_call(Call call, Probe probe, Types<A...> types) -> decltype(void(call(probe, some<A>()...)), types);

// Makes the call if `deduce` finds the parameters and `call` can do with just those.
template <class Probe, class Deduce, class Call>
auto attempt(First, const Value* arguments, Probe probe, Deduce deduce, Call call)
    -> decltype(void(labjudge::can_call(call, probe, deduce(probe))), true) {
    auto bound = [&](auto&&... each) -> decltype(auto) { return call(probe, static_cast<decltype(each)>(each)...); };
    labjudge::feed(bound, arguments, decltype(deduce(probe))());
    return true;
}

template <class... Rest> bool attempt(Second, const Value*, Rest...) { return false; }

}  // namespace labjudge

#endif
