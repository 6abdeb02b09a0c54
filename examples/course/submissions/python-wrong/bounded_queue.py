class Queue:
    waiting = []

    def __init__(self, capacity):
        self.capacity = capacity

    def put(self, x):
        fits = len(self) < self.capacity
        if fits:
            self.waiting.append(x)
        return fits

    def get(self):
        if not self.waiting:
            raise IndexError("the queue is empty")
        return self.waiting.pop(0)

    def __len__(self):
        return len(self.waiting)

    def __str__(self):
        return f"<{' '.join(str(x) for x in self.waiting)}>"

    def __eq__(self, other):
        return self.waiting == other.waiting
