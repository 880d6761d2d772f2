"""From text to words and symbols, and from tokens back to something readable."""
