"""The pages on which a person connects an agent and manages it. None of them takes an agent's credential."""
