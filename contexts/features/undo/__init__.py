"""Taking changes back, while later work by others stays."""
