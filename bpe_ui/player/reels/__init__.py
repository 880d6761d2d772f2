"""Everything that the player can step through."""
