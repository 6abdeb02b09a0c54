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
    enum Kind : char {
        None = 'n', Bool = 'b', Int = 'i', Float = 'f', Str = 's', List = 'l', Dict = 'd',
        Tuple = '(', Record = '{', Linked = 'k', Tree = 'y'
    };
    Kind kind;
    char* text;
    Size size;
    Value* items;
    const char* field = nullptr;  // Within a record, its name and a colon.
};

// The nodes of a result, numbered as they are met.
struct Nodes {
    const void** found = nullptr;
    Size *slots = nullptr, size = 0, room = 0;
    long number(const void* node);
};

// Generated after the student's code, for each record and node: its fields' names, how many of
// them are links, and how to hand an object's fields to a visitor.
template <Size> struct Shape { static constexpr int labjudge_links = -1; };

// In faults.cpp. It replies with an error and ends the process.
[[noreturn]] void fail(const char* kind, const char* type = "", const char* message = "");

// In values.cpp.
void* allocate(Size bytes);
void expect(const Value&, Value::Kind);
void expect_parts(const Value&, Size count);
const Value& field_of(const Value& record, const char* name);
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
LABJUDGE_TRAIT(is_set, some<T&>().insert(some<typename T::key_type>()))
LABJUDGE_TRAIT(is_smart, some<T&>().reset(some<typename T::element_type*>()), some<T&>().get())
LABJUDGE_TRAIT(is_copyable, T(some<const T&>()))
#undef LABJUDGE_TRAIT

template <class T, class = void> struct Pointee { using type = void; };
template <class T> struct Pointee<T*> : Bare<T> {};
template <class T> struct Pointee<T, decltype(void(some<T&>().reset(some<typename T::element_type*>())))> : Bare<typename T::element_type> {};
template <class T> using pointee = typename Pointee<T>::type;

template <class T> auto address(const T& link) {
    if constexpr (is_smart<T>) return link.get();
    else return link;
}

struct TypesOf { template <class... Each> Types<Each...> operator()(Each&...) const; };
template <class T, Size N> using fields_of = decltype(Shape<N>::labjudge_visit(some<T&>(), TypesOf()));
template <class T, Size N, class = void> constexpr bool has_shape = false;
template <class T, Size N> constexpr bool has_shape<T, N, decltype(void(some<fields_of<T, N>>()))> = true;

// The number of the first record or node whose fields T has, or -1.
template <class T, Size N = 0> constexpr int shape_of() {
    if constexpr (!__is_class(T) || Shape<N>::labjudge_links < 0) return -1;
    else if constexpr (has_shape<T, N>) return N;
    else return shape_of<T, N + 1>();
}
template <class T> using ShapeOf = Shape<Size(shape_of<T>())>;
template <class T> constexpr bool is_record = ShapeOf<T>::labjudge_links == 0;
template <class T> constexpr bool is_node = ShapeOf<T>::labjudge_links > 0;

template <class T, class... A> auto takes(Types<A...>, First) -> decltype(T(some<A>()...), First());
template <class T, class A> Second takes(A, Second);
template <class T, class... A> constexpr bool is_made_of = same<decltype(takes<T>(Types<A...>(), First())), First>;

// Whether `blank` can make one: it needs no arguments, or one for each field, or a node's value.
template <class T, class Head, class... Rest> constexpr bool has_constructor(Types<Head, Rest...>) {
    return is_made_of<T, Head, Rest...> || is_made_of<T, Head>;
}
template <class T> constexpr bool can_make() {
    if constexpr (is_makeable<T> || extent<T> > 0) return true;
    else if constexpr (shape_of<T>() < 0) return false;
    else return labjudge::has_constructor<T>(fields_of<T, shape_of<T>()>());
}

template <class T> T blank();
template <class T, class Head, class... Rest> T blank_of(Types<Head, Rest...>) {
    if constexpr (is_made_of<T, Head, Rest...>) return T(blank<bare<Head>>(), blank<bare<Rest>>()...);
    else return T(blank<bare<Head>>());
}

// An object whose fields are still to be read.
template <class T> T blank() {
    if constexpr (is_makeable<T>) return T();
    else if constexpr (can_make<T>()) return labjudge::blank_of<T>(fields_of<T, shape_of<T>()>());
    else fail("signature");
}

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
    T made = blank<T>();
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

template <class... Parts> void read_parts(const Value& value, Parts&... parts) {
    expect_parts(value, sizeof...(parts));
    const Value* next = value.items;
    (labjudge::read(*next++, parts), ...);
}

// Each node is its own `new`, as the student may delete it. Links wait in a queue, in level order.
template <class Link> void read_nodes(const Value& value, Link& first) {
    using Node = pointee<Link>;
    expect(value, ShapeOf<Node>::labjudge_links == 1 ? Value::Linked : Value::Tree);
    auto queue = static_cast<void**>(allocate((2 * value.size + 1) * sizeof(void*)));
    Size waiting = 1;
    for (Size i = 0; i < value.size; ++i) {
        if (value.kind == Value::Tree && value.items[i].kind == Value::None) continue;
        Node* node = new Node(blank<Node>());
        ShapeOf<Node>::labjudge_visit(*node, [&](auto& item, auto& link, auto&... more) {
            using Own = bare<decltype(link)>;
            if constexpr (same<pointee<Own>, Node> && (same<Own, bare<decltype(more)>> && ...)) {
                labjudge::read(value.items[i], item);
                if (i) *static_cast<Own*>(queue[i]) = Own(node);
                else first = Link(node);
                link = nullptr;
                queue[waiting++] = &link;
                ((more = nullptr, queue[waiting++] = &more), ...);
            } else {
                fail("signature");
            }
        });
    }
}

template <class T> void read(const Value& value, T& into) {
    if constexpr (is_node<pointee<T>>) {
        into = nullptr;
        labjudge::read_nodes(value, into);
    } else if constexpr (is_record<T>) {
        ShapeOf<T>::labjudge_visit(into, [&](auto&... fields) {
            auto name = ShapeOf<T>::labjudge_names;
            (labjudge::read(field_of(value, *name++), const_cast<bare<decltype(fields)>&>(fields)), ...);
        });
    } else if constexpr (is_optional<T>) {
        if (value.kind == Value::None) into.reset();
        else into.emplace(made_from<typename T::value_type>(value));
    } else if constexpr (is_smart<T> && is_record<pointee<T>>) {
        into.reset(value.kind == Value::None ? nullptr : new pointee<T>(made_from<pointee<T>>(value)));
    } else if constexpr (is_integer<T> || one_of<T, bool, char>) {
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
        if (value.kind == Value::None) return void(into = nullptr);
        if constexpr (is_record<Item>) {
            if (value.kind == Value::Record) return void(into = new Item(made_from<Item>(value)));
        }
        Item* items;
        if constexpr (__is_trivial(Item)) items = static_cast<Item*>(allocate((value.size + 2) * sizeof(Item)));
        else if constexpr (is_makeable<Item>) items = new Item[value.size + 2]();
        else fail("signature");
        labjudge::read_items(value, items, value.size);
        into = items;
    } else if constexpr (is_string<T>) {
        expect(value, Value::Str);
        into = T(value.text, value.size);
    } else if constexpr (is_map<T>) {
        expect(value, Value::Dict);
        for (Size i = 0; i < value.size; ++i) {
            const Value* entry = value.items[i].items;
            into.emplace(made_from<typename T::key_type>(entry[0]), made_from<typename T::mapped_type>(entry[1]));
        }
    } else if constexpr (is_set<T>) {
        expect(value, Value::List);
        for (Size i = 0; i < value.size; ++i) into.insert(made_from<typename T::key_type>(value.items[i]));
    } else if constexpr (is_sequence<T>) {
        expect_parts(value, value.size);
        into.clear();
        for (Size i = 0; i < value.size; ++i) into.push_back(made_from<typename T::value_type>(value.items[i]));
    } else if constexpr (is_fixed<T>) {
        if (value.kind == Value::Tuple) {
            labjudge::read_items({Value::List, value.text, value.size, value.items}, into.data(), into.size());
        } else {
            labjudge::read_items(value, into.data(), into.size());
        }
    } else if constexpr (members<T>() == 2) {
        auto& [first, second] = into;
        labjudge::read_parts(value, first, second);
    } else if constexpr (members<T>() == 3) {
        auto& [first, second, third] = into;
        labjudge::read_parts(value, first, second, third);
    } else if constexpr (members<T>() > 0) {
        apply([&](auto&... parts) { labjudge::read_parts(value, parts...); }, into);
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

template <class T> void write_items(const T* items, Size count) {
    bool first = true;
    emit("[");
    for (Size i = 0; i < count; ++i) emit_item(first), labjudge::write(items[i]);
    emit("]");
}

template <class T> void write_record(const T& record) {
    ShapeOf<T>::labjudge_visit(record, [](const auto&... fields) {
        auto name = ShapeOf<T>::labjudge_names;
        bool first = true;
        emit("{\"dict\":[");
        ((emit_item(first), emit("[\""), emit(*name++), emit("\","), labjudge::write(fields), emit("]")), ...);
        emit("]}");
    });
}

template <class Node> void write_nodes(const Node* head) {
    Nodes nodes;
    if (nodes.number(head) < 0) return emit("null");
    bool first = true;
    emit("{\"nodes\":[");
    for (Size i = 0; i < nodes.size; ++i) {
        ShapeOf<Node>::labjudge_visit(*static_cast<const Node*>(nodes.found[i]), [&](const auto& item, const auto&... links) {
            if constexpr ((same<pointee<bare<decltype(links)>>, Node> && ...)) {
                emit_item(first);
                emit("[");
                labjudge::write(item);
                ((emit(","), labjudge::write(nodes.number(labjudge::address(links)))), ...);
                emit("]");
            } else {
                fail("signature");
            }
        });
    }
    emit("]}");
}

// The judge cannot use a list as a key.
template <class T> constexpr bool has_hashable_keys() {
    if constexpr (is_keyed<T>) return is_string<typename T::key_type> || !is_range<typename T::key_type>;
    else return false;
}

template <class T> void write(const T& value) {
    if constexpr (is_node<pointee<T>>) {
        labjudge::write_nodes<pointee<T>>(labjudge::address(value));
    } else if constexpr (is_record<T>) {
        labjudge::write_record(value);
    } else if constexpr (is_record<pointee<T>>) {
        value ? labjudge::write_record(*value) : emit("null");
    } else if constexpr (extent<T> > 0) {
        if constexpr (same<bare<decltype(*value)>, char>) emit_string(value, __builtin_strlen(value));
        else labjudge::write_items(value, extent<T>);
    } else if constexpr (same<T, bool>) {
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
    } else if constexpr (members<T>() > 0) {
        apply([](const auto&... parts) { labjudge::write_tuple(parts...); }, value);
    } else {
        emit_object(__PRETTY_FUNCTION__);
    }
}

// An argument after the call. A bare array has the length that it was given.
template <class T> void write_after(const T& argument, const Value& given) {
    if constexpr ((is_pointer<T> || extent<T> > 0) && !one_of<T, void*, const void*>) {
        if (given.kind == Value::List) {
            bool first = true;
            emit("[");
            for (Size i = 0; i < given.size; ++i) emit_item(first), labjudge::write_after(argument[i], given.items[i]);
            return emit("]");
        }
    }
    labjudge::write(argument);
}

// `watched` has a bit for each argument that is sent back, the lowest for the first.
template <Size watched> void write_watched(const Value*, bool&) {}
template <Size watched, class Next, class... Rest>
void write_watched(const Value* given, bool& first, const Next& next, const Rest&... rest) {
    if constexpr (watched & 1) emit_item(first), labjudge::write_after(next, *given);
    labjudge::write_watched<watched / 2>(given + 1, first, rest...);
}

template <Size watched = 0, class Call, class... Ready> void feed(Call call, const Value* end, Types<>, Ready&&... ready) {
    if constexpr (same<decltype(call(static_cast<Ready&&>(ready)...)), void>) {
        call(static_cast<Ready&&>(ready)...);
        emit("null");
    } else {
        labjudge::write(call(static_cast<Ready&&>(ready)...));
    }
    if constexpr (watched > 0) {
        bool first = true;
        emit(",\"after\":[");
        labjudge::write_watched<watched>(end - sizeof...(ready), first, ready...);
        emit("]");
    }
}

template <Size watched = 0, class Call, class Next, class... Rest, class... Ready>
void feed(Call call, const Value* arguments, Types<Next, Rest...>, Ready&&... ready) {
    using Own = bare<Next>;
    auto go_on = [&](auto& next) {
        labjudge::read(*arguments, next);
        // A watched argument that is taken by value is copied, and not moved from.
        if constexpr ((watched >> sizeof...(ready) & 1) && same<Next, Own> && is_copyable<Own>) {
            labjudge::feed<watched>(call, arguments + 1, Types<Rest...>(), static_cast<Ready&&>(ready)..., next);
        } else {
            labjudge::feed<watched>(call, arguments + 1, Types<Rest...>(), static_cast<Ready&&>(ready)..., static_cast<Next&&>(next));
        }
    };
    if constexpr (extent<Own> > 0) {
        Own next{};
        go_on(next);
    } else if constexpr (can_make<Own>()) {
        Own next = blank<Own>();
        go_on(next);
    } else {
        fail("signature");
    }
}

// Hides the owner behind a template, where a missing or private member is no compile error.
template <class Picker, class Owner, Size watched = 0> struct Probe : Picker {
    using labjudge_owner = Owner;
    static constexpr Size labjudge_watched = watched;
};

// On the heap, as its members may be large arrays.
template <class Owner> auto instance() -> decltype(*new Owner()) { return *new Owner(); }

template <class Call, class Probe, class... A>
auto can_call(Call call, Probe probe, Types<A...> types) -> decltype(void(call(probe, some<A>()...)), types);

// Makes the call if `deduce` finds the parameters and `call` can do with just those.
template <class Probe, class Deduce, class Call>
auto attempt(First, const Value* arguments, Probe probe, Deduce deduce, Call call)
    -> decltype(void(labjudge::can_call(call, probe, deduce(probe))), true) {
    auto bound = [&](auto&&... each) -> decltype(auto) { return call(probe, static_cast<decltype(each)>(each)...); };
    labjudge::feed<Probe::labjudge_watched>(bound, arguments, decltype(deduce(probe))());
    return true;
}

template <class... Rest> bool attempt(Second, const Value*, Rest...) { return false; }

}  // namespace labjudge

#endif
