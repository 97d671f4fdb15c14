"""One file for each thing that a user does, and the few pieces that they share."""
