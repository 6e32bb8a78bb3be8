"""Names, types, imports and parameters: a tree to a checked spec."""
