"""The REST transport. `REST_FRAMEWORK` in the settings names the classes in this package."""
