/* The keywords of C23, for a gcc before 13. */
#if !defined __clang__ && __GNUC__ < 13
#include <stdbool.h>
#define nullptr ((void*)0)
#define constexpr const
#define static_assert _Static_assert
#define alignas _Alignas
#define alignof _Alignof
#define thread_local _Thread_local
#endif
