#include <string>
#include <utility>
#include <vector>

#define LABJUDGE_INSTANCE template class
#include "instances.h"
