#include <fstream>
#include <map>
#include <string>

int main(int, char** argv) {
    std::ifstream in(argv[1]);
    if (!in) return 2;
    std::map<std::string, int> totals;
    std::string item;
    int count;
    while (std::getline(in >> std::ws, item, ',') >> count) totals[item] += count;
    std::ofstream out(argv[2]);
    for (auto [name, total] : totals) out << name << ',' << total << '\n';
}
