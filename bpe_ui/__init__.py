"""What the pages share: settings and links, caching, charts, token display and the player."""
