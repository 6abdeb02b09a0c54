"""The commands and their flags. Every command loads all of this, so it imports little."""
