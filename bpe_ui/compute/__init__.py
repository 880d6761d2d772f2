"""Work that all visitors share: the cache and the worker pool."""
