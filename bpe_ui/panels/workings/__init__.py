"""How each encoder shows its working on one word. panels/explain.py chooses among them."""
