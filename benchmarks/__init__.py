"""Our speed as a ratio to a peer's, in the same run. docs/benchmarks.md has the results."""
