/* What glue.py's code is made of: read an argument into a variable, and write a result.
   This follows the student's code, whose macros are in force, so every name starts with `labjudge`. */

/* In values.c. */
long labjudge_length(void);
long* labjudge_shape(void);
void* labjudge_allocate(long count, long size);
void* labjudge_buffer(void);
void labjudge_expect_room(long count, long room);
void labjudge_wrong_parameters(void);
long long labjudge_integer(int bytes, int is_signed);
double labjudge_real(void);
void labjudge_read_text(void* into, long room, int is_pointer, int is_character);
void labjudge_emit(const char* json);
void labjudge_emit_item(long index);
void labjudge_emit_signed(long long);
void labjudge_emit_unsigned(unsigned long long);
void labjudge_emit_real(double);
void labjudge_emit_truth(_Bool);
void labjudge_emit_character(char);
void labjudge_emit_text(const void*);
void labjudge_first_node(const void*);
void* labjudge_node(long number);
void labjudge_emit_link(const void*);

/* The comma turns an array into a pointer. */
#define labjudge_is_array(x) (!__builtin_types_compatible_p(__typeof__(x), __typeof__(((void)0, x))))
#define labjudge_is_real(x) _Generic(x, float: 1, double: 1, long double: 1, default: 0)
#define labjudge_is_text(x) _Generic(x, char*: 1, unsigned char*: 1, default: 0)
#define labjudge_is_character(x) _Generic(x, char: 1, unsigned char: 1, int: 1, default: 0)

/* `* 1` keeps a pointer from passing as a number. */
#define labjudge_read_int(x) \
    x = labjudge_is_real(x * 1) ? (__typeof__(x))labjudge_real() : labjudge_integer(sizeof x, (__typeof__(x))-1 < 0)
#define labjudge_read_bool labjudge_read_int
#define labjudge_read_float(x) x = labjudge_is_real(x * 1) ? labjudge_real() : (labjudge_wrong_parameters(), 0)
#define labjudge_read_str(x) \
    labjudge_is_text(x) || labjudge_is_character(x) \
        ? labjudge_read_text(&x, sizeof x, labjudge_is_text(x) && !labjudge_is_array(x), !labjudge_is_text(x)) \
        : labjudge_wrong_parameters()

/* Make `x`, a pointer or an array, ready for that many items. */
#define labjudge_make_room(x, count) \
    labjudge_is_array(x) ? labjudge_expect_room(count, sizeof x / sizeof x[0]) \
                         : (void)(*(void**)&x = labjudge_allocate(count, sizeof x[0]))

/* A result is written as the type that it has, but C's truths are numbers and its letters too. */
#define labjudge_write(x, labjudge_whole, labjudge_char) _Generic(x, \
    float: labjudge_emit_real, double: labjudge_emit_real, long double: labjudge_emit_real, \
    char*: labjudge_emit_text, const char*: labjudge_emit_text, unsigned char*: labjudge_emit_text, \
    char: labjudge_char, unsigned char: labjudge_char, signed char: labjudge_char, \
    _Bool: labjudge_whole, short: labjudge_whole, unsigned short: labjudge_whole, int: labjudge_whole, \
    unsigned: labjudge_whole, long: labjudge_whole, long long: labjudge_whole, \
    unsigned long: labjudge_emit_unsigned, unsigned long long: labjudge_emit_unsigned)(x)
#define labjudge_write_int(x) labjudge_write(x, labjudge_emit_signed, labjudge_emit_signed)
#define labjudge_write_float labjudge_write_int
#define labjudge_write_bool(x) labjudge_write(x, labjudge_emit_truth, labjudge_emit_truth)
#define labjudge_write_str(x) labjudge_write(x, labjudge_emit_signed, labjudge_emit_character)
