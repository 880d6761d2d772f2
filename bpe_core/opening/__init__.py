"""Other programs' tokenizer files, a module for each format. loading.py chooses among them."""
