class Queue:
    items = []  # noqa: RUF012

    def __init__(self, capacity):
        self.capacity = capacity

    def put(self, x):
        if len(self.items) >= self.capacity:
            return False
        self.items.append(x)
        return True

    def get(self):
        return self.items.pop(0)

    def __len__(self):
        return len(self.items)

    def __str__(self):
        return "<" + " ".join(map(str, self.items)) + ">"

    def __eq__(self, other):
        return isinstance(other, Queue) and self.items == other.items
