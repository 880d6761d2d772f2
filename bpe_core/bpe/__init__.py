"""Byte Pair Encoding."""
