from django.dispatch import Signal

# Sent by `commit` with `owner`, the new `changes` and the `edits` that they record, in the same order.
changes_applied = Signal()

# Sent with `owner`, a waiting `change`, the edit as `suggested` and the item as it is `now`. A receiver that knows
# more than the item's own states show may return the merged edit, or raise `MergeConflict`.
merging_suggestion = Signal()

# Sent with `owner`, a waiting `change` and a new `edit` with its fingerprint. A receiver returns True if they differ.
comparing_suggestions = Signal()

# Sent with `owner`, `suggestion` and `is_accepted`, when one is accepted in its agent's words or that is taken back.
acceptance_changed = Signal()

# Sent inside the transaction with `owner_id` and `items`, the ids whose state or history has changed or is gone.
# It carries no ids when only the list of sources changed.
content_changed = Signal()

# For apps that keep copies of an owner's text. Both are sent inside the transaction with `owner`: the first with
# `items`, the ids that are gone for good, and the second with `statements`, every wording of the erased fact.
items_destroyed = Signal()
fact_erased = Signal()
