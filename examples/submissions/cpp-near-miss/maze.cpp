class Solution {
public:
    string findShortestWay(vector<vector<int>>& maze, vector<int>& ball, vector<int>& hole) {
        int rows = maze.size(), cols = maze[0].size();
        int dr[] = {1, 0, 0, -1}, dc[] = {0, -1, 1, 0};
        typedef tuple<int, string, int, int> State;
        priority_queue<State, vector<State>, greater<State>> todo;
        vector<vector<bool>> done(rows, vector<bool>(cols));
        todo.push({0, "", ball[0], ball[1]});
        while (!todo.empty()) {
            auto [length, way, r, c] = todo.top();
            todo.pop();
            if (r == hole[0] && c == hole[1]) return way;
            if (done[r][c]) continue;
            done[r][c] = true;
            for (int k = 0; k < 4; k++) {
                int x = r, y = c;
                while (x != hole[0] || y != hole[1]) {
                    int nx = x + dr[k], ny = y + dc[k];
                    if (nx < 0 || nx >= rows || ny < 0 || ny >= cols || maze[nx][ny]) break;
                    x = nx, y = ny;
                }
                todo.push({length + 1, way + "dlru"[k], x, y});
            }
        }
        return "impossible";
    }
};
