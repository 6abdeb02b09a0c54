#include <set>
#include <string>
#include <vector>
using namespace std;

vector<string> filed_under(vector<string> words, string letter) {
    set<string> vowels = {"เ", "แ", "โ", "ใ", "ไ"}, found;
    for (const string& word : words) {
        int first = vowels.count(word.substr(0, 3)) ? 3 : 0;
        if (word.substr(first, 3) == letter) found.insert(word);
    }
    return vector<string>(found.begin(), found.end());
}
