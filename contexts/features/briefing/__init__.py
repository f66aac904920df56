"""`who_am_i`: a briefing on the person, within a budget of tokens."""
