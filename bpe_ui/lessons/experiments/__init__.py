"""An experiment is a module with a QUESTION, and a `show(bench)` that draws its answer."""
