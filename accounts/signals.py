from django.dispatch import Signal

# Sent with `owner` after a new time zone is saved. A date that ends a fact means another moment from then on.
time_zone_changed = Signal()
