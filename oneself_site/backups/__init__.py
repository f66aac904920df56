"""A whole instance in one file: the database, the stored files, and a manifest with their checksums."""
