"""The moderation console: an `AdminSite` with one `Section` for each thing that a moderator handles."""
