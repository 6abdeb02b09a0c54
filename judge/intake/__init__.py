"""Turn folders and archives into submissions."""
