"""Moving in and moving out: imports, the vault and exports."""
