"""The bpe-lab command."""
