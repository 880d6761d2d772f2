"""Lists of merges and of ids, in the many forms in which students print and save them."""
