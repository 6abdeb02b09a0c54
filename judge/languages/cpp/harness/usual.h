// The precompiled header: the part of the standard library that labs use. All of it would take
// twice as long to precompile and to load, so a program that needs more is compiled without this.
#include "adapter.h"

#define _GLIBCXX_BITS_SPECFUN_H  // Leaves out the Bessel functions and their kin.

#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <deque>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

// The ready-made instances are not optimised.
#ifndef __OPTIMIZE__
#define LABJUDGE_INSTANCE extern template class
#include "instances.h"
#undef LABJUDGE_INSTANCE

#ifdef __GLIBCXX__
// Assertions turn off the library's own declaration; instances.cpp has the members that check.
extern template class std::basic_string<char>;
// Inline functions of the headers would otherwise instantiate these in every compile. A program
// that does use one fails to link, and is compiled without this header.
extern template class std::basic_string<wchar_t>;
extern template class std::basic_string<char16_t>;
extern template class std::basic_string<char32_t>;
#endif
#endif
