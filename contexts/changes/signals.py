from django.dispatch import Signal

# Sent inside the transaction with `owner_id` and `items`, the ids whose state or history has changed or is gone.
# It carries no ids when only the list of sources changed.
content_changed = Signal()
