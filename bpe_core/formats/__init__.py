"""Tokenizers as files, one module for each format. They work on plain data: see saved.py."""
