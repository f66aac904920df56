"""Sources: the folders that everything lives in, and that grants name."""
