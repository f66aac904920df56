"""A plugin for each client that has hooks, served as a git repository with this site's address filled in."""
