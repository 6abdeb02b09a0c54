def findShortestWay(maze, ball, hole):
    return "impossible"
