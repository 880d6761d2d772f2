"""The row at the top of a page: corpus, settings and sharing."""
