"""What BPE and WordPiece share: the pair index, the loop and the history."""
