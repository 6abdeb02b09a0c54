"""Why a final score is not the raw one, and why a score moved."""

POLICY: dict[str, str] = {}
