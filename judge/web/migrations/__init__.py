"""The database's history. `labjudge serve` applies what is new."""
