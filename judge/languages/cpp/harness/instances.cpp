#include <string>
#include <utility>
#include <vector>

#ifdef __GLIBCXX__
// The library's copies of these have no assertions.
template char& std::string::operator[](size_type);
template const char& std::string::operator[](size_type) const;
template char& std::string::front();
template const char& std::string::front() const;
template char& std::string::back();
template const char& std::string::back() const;
template void std::string::pop_back();
#endif

#define LABJUDGE_INSTANCE template class
#include "instances.h"
