"""Django's PostgreSQL backend, with a pool that notices outages and hangs."""
