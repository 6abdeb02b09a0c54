// The streams as Turbo C++ has them, from before there was a namespace std.
#include <fstream>
#include <iomanip>
#include <iostream>
using namespace std;
