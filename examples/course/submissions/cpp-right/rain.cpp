#include <fstream>
#include <string>
using namespace std;

int dry_days(string file, string station, int limit) {
    ifstream in(file);
    string day, place, mm;
    int days = 0;
    while (getline(in, day, ',') && getline(in, place, ',') && getline(in, mm)) {
        if (place == station && !mm.empty() && stoi(mm) < limit) days++;
    }
    return days;
}
