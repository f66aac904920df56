"""Notes: ideas, todos, goals, insights and moments, kept exactly as they were said."""
