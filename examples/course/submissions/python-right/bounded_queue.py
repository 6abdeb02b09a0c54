from collections import deque


class Queue:
    def __init__(self, capacity):
        self.capacity = capacity
        self._line = deque()

    def put(self, x):
        if len(self) < self.capacity:
            self._line.append(x)
            return True
        return False

    def get(self):
        return self._line.popleft()

    def __len__(self):
        return len(self._line)

    def __str__(self):
        return f"<{' '.join(str(x) for x in self._line)}>"

    def __eq__(self, other):
        return self._line == other._line


queue = Queue(2)
queue.put(1)
print(queue)
