"""What a bank says: the lab that it describes, its YAML, its random inputs and its hooks."""
