"""`files` serves what was uploaded, `framing` our pages around it, and `owner` the pages for approving it."""
