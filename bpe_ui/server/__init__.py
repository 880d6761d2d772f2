"""The server process, and the hub that it fetches from."""
