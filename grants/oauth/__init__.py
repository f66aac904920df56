"""OAuth 2.1 on django-oauth-toolkit. A token is one more way to hold a grant."""
