"""Tokenizers as files: ours, and those that real libraries read and write."""
