#include <set>
#include <string>
#include <vector>
using namespace std;

vector<string> filed_under(vector<string> words, string letter) {
    set<string> found;
    for (const string& word : words) {
        if (word.find(letter) == 0) found.insert(word);
    }
    return vector<string>(found.begin(), found.end());
}
