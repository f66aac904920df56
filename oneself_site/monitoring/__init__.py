"""What an operator sees of a running instance: health, metrics and logs, none of which hold private text."""
