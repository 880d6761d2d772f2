"""Controls that are bound to the visit."""
