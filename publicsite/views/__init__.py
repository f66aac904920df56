"""`guests` serves profiles and share links. The other modules are the owner's pages for them."""
