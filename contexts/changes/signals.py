from django.dispatch import Signal

# Sent by `commit` with `owner`, the new `changes` and the `edits` that they record, in the same order.
changes_applied = Signal()

# Sent with a waiting `change`, the edit as `suggested` and the item as it is `now`. A receiver may raise
# `MergeConflict`, for a clash that the item's own states do not show.
merging_suggestion = Signal()

# Sent inside the transaction with `owner_id` and `items`, the ids whose state or history has changed or is gone.
# It carries no ids when only the list of sources changed.
content_changed = Signal()

# For apps that keep copies of an owner's text. Both are sent inside the transaction with `owner`: the first with
# `items`, the ids that are gone for good, and the second with `statements`, every wording of the erased fact.
items_destroyed = Signal()
fact_erased = Signal()
