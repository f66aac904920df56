"""Public profiles, share links, site releases, abuse reports and the moderation console."""
