"""Steps are computed in Python and played in the browser, by web/player.js."""
