import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

class Queue {
    private final int capacity;
    private final List<Integer> line = new ArrayList<>();

    Queue(int capacity) {
        this.capacity = capacity;
    }

    int getCapacity() {
        return capacity;
    }

    boolean put(int x) {
        return line.size() < capacity && line.add(x);
    }

    int get() {
        return line.remove(0);
    }

    int size() {
        return line.size();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ", "<", ">");
        line.forEach(x -> text.add("" + x));
        return text.toString();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Queue && line.equals(((Queue) other).line);
    }
}
