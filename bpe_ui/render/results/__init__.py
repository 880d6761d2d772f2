"""Tables and charts of what was trained and measured."""
