"""View as: the owner sees their context as an agent, a tier or the public does."""
