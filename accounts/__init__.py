"""Users, handles, actors, sign-up, quotas and suspension."""
