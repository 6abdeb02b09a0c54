"""Languages for whole programs that are described as data, each in a YAML file."""
