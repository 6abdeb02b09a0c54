"""The JSON API, which `labjudge submit` uses."""
