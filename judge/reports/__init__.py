"""Put results into words: pages, the CSV and the terminal."""
