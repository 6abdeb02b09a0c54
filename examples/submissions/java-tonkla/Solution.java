class Solution {
    static class Stop {
        int row, col, length;
        String moves;

        Stop(int row, int col, int length, String moves) {
            this.row = row;
            this.col = col;
            this.length = length;
            this.moves = moves;
        }
    }

    public String findShortestWay(int[][] maze, int[] ball, int[] hole) {
        int[] dr = {1, 0, 0, -1}, dc = {0, -1, 1, 0};
        boolean[][] done = new boolean[maze.length][maze[0].length];
        PriorityQueue<Stop> queue = new PriorityQueue<>(
            (a, b) -> a.length != b.length ? a.length - b.length : a.moves.compareTo(b.moves));
        queue.add(new Stop(ball[0], ball[1], 0, ""));
        while (!queue.isEmpty()) {
            Stop stop = queue.poll();
            if (stop.row == hole[0] && stop.col == hole[1]) return stop.moves;
            if (done[stop.row][stop.col]) continue;
            done[stop.row][stop.col] = true;
            for (int d = 0; d < 4; d++) {
                int r = stop.row, c = stop.col, rolled = 0;
                while (!(r == hole[0] && c == hole[1]) && isOpen(maze, r + dr[d], c + dc[d])) {
                    r += dr[d];
                    c += dc[d];
                    rolled++;
                }
                if (rolled > 0) {
                    queue.add(new Stop(r, c, stop.length + 1, stop.moves + "dlru".charAt(d)));
                }
            }
        }
        return "impossible";
    }

    private boolean isOpen(int[][] maze, int r, int c) {
        return r >= 0 && r < maze.length && c >= 0 && c < maze[0].length && maze[r][c] == 0;
    }
}
