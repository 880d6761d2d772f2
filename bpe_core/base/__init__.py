"""What every algorithm builds on: a training run, a tokenizer, and the corpus as arrays."""
