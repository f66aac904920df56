"""The pages of visitors and owners. Those of moderators are in `console`."""
