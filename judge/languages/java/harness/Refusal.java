package labjudge;

/** The harness's own reason for failing a call, as an error kind of protocol.py. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    final String kind;

    Refusal(String kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }
}
