// Beside the precompiled header, which has already brought in the usual part of the library.
