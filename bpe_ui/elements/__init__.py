"""Messages, tables and charts, put on a page. Nothing here reads the visit."""
