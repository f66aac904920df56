"""`who_am_i`: one compact picture of the person, within a budget of tokens."""
