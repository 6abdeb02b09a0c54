class Queue:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.items: list[int] = []

    def put(self, x: int) -> bool:
        if len(self.items) == self.capacity:
            return False
        self.items.append(x)
        return True

    def get(self) -> int:
        return self.items.pop(0)

    def __len__(self) -> int:
        return len(self.items)

    def __str__(self) -> str:
        return "<" + " ".join(map(str, self.items)) + ">"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Queue) and self.items == other.items
