"""Choices: a question put to the person once, and its answer kept for every agent."""
