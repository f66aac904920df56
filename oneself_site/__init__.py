"""Settings, wiring, operator commands and the few pages that span apps."""
