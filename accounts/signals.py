from django.dispatch import Signal

# Sent with `owner` after a new time zone is saved. The moment at which a fact expires depends on it.
time_zone_changed = Signal()

# Sent with `owner`, outside any transaction, for an unconfirmed sign-up that is to be erased. Its handle stays free.
signup_replaced = Signal()
