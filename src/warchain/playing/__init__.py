"""Playing one deal, and showing it round by round."""
