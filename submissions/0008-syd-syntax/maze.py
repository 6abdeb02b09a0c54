class Solution:
    def findshortestway(self, maze: List[List[int]], ball: List[int], hole: List[int]) -> str:
        m, n = len(maze), len(maze[0])
        heap = [(0, "", ball[0], ball[1])]
        done = set()
        while heap:
            dist, path, r, c = heappop(heap)
            if [r, c] == hole:
                return path
            if (r, c) in done:
                continue
            done.add((r, c))
            for name, dr, dc in (("u", -1, 0), ("d", 1, 0), ("l", 0, -1), ("r", 0, 1)):
                x, y, steps = r, c, 0
                while 0 <= x + dr < m and 0 <= y + dc < n and maze[x + dr][y + dc] == 0:
                    x, y, steps = x + dr, y + dc, steps + 1
                    if [x, y] == hole:
                        break
                if steps:
                    heappush(heap, (dist + steps, path + name, x, y))
        return "impossible"
