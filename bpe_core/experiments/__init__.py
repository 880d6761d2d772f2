"""What each experiment finds, as values. The Experiments page only puts them into words."""
