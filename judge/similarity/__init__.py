"""Find submissions that look alike. Nothing here runs code or touches a score."""
