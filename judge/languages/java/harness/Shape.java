package labjudge;

import java.io.IOException;

/** A type of the bank's. A function's has its result as the first part, and then its parameters. */
final class Shape {
    static final Shape UNKNOWN = new Shape("", new Shape[0]);

    final String name;
    final Shape[] parts;

    private Shape(String name, Shape[] parts) {
        this.name = name;
        this.parts = parts;
    }

    static Shape read(Requests requests) throws IOException {
        Shape shape = new Shape(requests.text(), new Shape[requests.count()]);
        for (int i = 0; i < shape.parts.length; i++) {
            shape.parts[i] = read(requests);
        }
        return shape;
    }

    /** All the items of a list have its one part. */
    Shape part(int index) {
        int at = name.equals("list") ? 0 : index;
        return at < parts.length ? parts[at] : UNKNOWN;
    }
}
