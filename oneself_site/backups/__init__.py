"""A whole instance in one file: the database, the stored files, and a manifest that vouches for both."""
