// What faults.cpp offers to the rest of the harness.
#pragma once

namespace labjudge {

// Tells `report` of the exception that is being handled, and leaves its classes in labjudge_classes.
void describe_exception(void (*report)(const char* kind, const char* type, const char* message));

}  // namespace labjudge
