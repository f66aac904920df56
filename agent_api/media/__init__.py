"""The two addresses that carry a file's bytes. They are here because a credential can open them."""
