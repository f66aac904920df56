"""`files` serves what was uploaded, `frames` our pages around it, and `owner` the pages for approving it."""
