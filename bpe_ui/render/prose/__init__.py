"""Labels, captions and other sentences that are built from values."""
