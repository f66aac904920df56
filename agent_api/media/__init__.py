"""Downloads and uploads of files. They are in this package because they accept an agent's credential."""
