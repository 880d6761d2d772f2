"""One visit: its parameters, its links, and the widgets that are bound to them."""
