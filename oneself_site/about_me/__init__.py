"""About me, the first screen: what is known about the owner, and who can see it."""
