// Containers that nearly every program uses, compiled once instead of once for each student.
LABJUDGE_INSTANCE std::vector<int>;
LABJUDGE_INSTANCE std::vector<std::string>;
LABJUDGE_INSTANCE std::vector<std::pair<int, int>>;
LABJUDGE_INSTANCE std::vector<std::vector<int>>;
LABJUDGE_INSTANCE std::vector<std::vector<bool>>;
LABJUDGE_INSTANCE std::vector<std::vector<std::string>>;
#ifdef __GLIBCXX__
LABJUDGE_INSTANCE std::vector<bool>;
#endif
