"""A new table needs a `register_table(...)` in its app's `ready`, which says how it is exported and erased."""

import re

import pytest
from django.apps import apps
from django.db import models

from accounts.models import User
from accounts.table_rules import InVault, LeftOut, Listed, table_rules
from contexts.core.kind import kinds
from contexts.features.vault import layout
from contexts.kinds.notes.state import NoteState

RULES = {rule.model: rule for rule in table_rules()}
MODELS = [model for model in apps.get_models() if not model._meta.proxy]
SECRET_FIELD = re.compile("password|secret|token|digest")

ITEM = {*layout.Record.model_fields, "public_id", "tier"}
# The fields that the vault holds of each table that is `InVault`, some of them under another name.
IN_VAULT = {
    "accounts.User": set(layout.Account.model_fields),
    "sources.Source": set(layout.SourceEntry.model_fields),
    "changes.Change": {*layout.PageStep.model_fields, "actor", "item", "after", "delta", "snapshot", "version"},
    "pages.Page": {*ITEM, "markdown", "hash", "files"},
    "notes.Note": {*ITEM, *NoteState.model_fields, "removed_at", "outcome", "reason"},
    "choices.Choice": {*ITEM, "stored"},
    "files.File": {*ITEM, "name", "media_type", "byte_size", "sha256"},
    "files.Original": {"item"},
}
# Every other field of an exported table, under the reason that it is left out.
LEFT_OUT = {
    "computed again from what is exported": {
        "changes.Change": "kind identity source moved_from before replay_cost summary size",
        "changes.Suggestion": "fingerprint meaning",
        "pages.Page": "identity slug type title tags pinned prose prose_tokens projection_key",
        "notes.Note": "captured_by content_key",
        "choices.Choice": "scope_key question_key key answered_at repeats",
        "files.Original": "fingerprint size",
        "customsites.Release": "files inline_scripts",
        "grants.Receipt": "items identities",
    },
    "the trash is not exported": dict.fromkeys(
        ["sources.Source", "pages.Page", "notes.Note", "choices.Choice", "files.File"], "deleted_at"
    ),
    "a credential, a role or a consent on this site": {
        "accounts.User": "password is_superuser is_staff groups user_permissions wants_daily_email",
        "socialaccount.SocialAccount": "extra_data",
        "oauth.Connection": "audience",
    },
    "a moderator's working record": {
        "pages.Page": "moderated",
        "moderation.Decision": "copy fingerprint file_hashes is_news waiting_since",
        "moderation.Remark": "copy",
    },
    "this site's bookkeeping, which holds nothing that the owner wrote": {
        "accounts.User": "last_login reminded_on",
        "socialaccount.SocialAccount": "last_login date_joined",
        "sources.Source": "created_by created_at",
        "changes.Change": "batch suggestion undone_by",
        "changes.Suggestion": "decided_at",
        "grants.Grant": "public_id made_by_operator paused_at last_used_at",
        "customsites.Activation": "public_id expires_at",
        "transfer.Import": "is_vault language error warnings chosen_user readings source actor is_arranged",
    },
}

each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model._meta.label)


def leads_to_a_user(model, passed=()):
    parents = {field.related_model for field in model._meta.fields if field.is_relation} - {*passed}
    return model is User or any(leads_to_a_user(parent, (*passed, model)) for parent in parents)


def cascades_from_user(model, path):
    for name in path.split("__") if path != "pk" else ():
        field = next((field for field in model._meta.fields if field.name == name), None)
        if field is None or not field.is_relation or field.remote_field.on_delete is not models.CASCADE:
            return False
        model = field.related_model
    return model is User


@each_model
def test_a_model_has_a_rule_for_export_and_one_for_erasing(model):
    assert model in RULES, __doc__
    rule = RULES[model]
    if leads_to_a_user(model):
        assert rule.erase or cascades_from_user(model, rule.owner_path), "Deleting its user would leave its rows."
    else:
        assert isinstance(rule.export, LeftOut)
    if isinstance(rule.export, Listed):
        assert not any(map(SECRET_FIELD.search, rule.export.fields))
        # Raises for a field or a path that does not exist.
        model._base_manager.filter(**{rule.owner_path: 0}).values(*rule.export.fields)


@each_model
def test_each_field_is_exported_or_left_out_on_purpose(model):
    rule, label = RULES[model], model._meta.label
    if isinstance(rule.export, LeftOut):
        return
    exported = IN_VAULT[label] if isinstance(rule.export, InVault) else rule.export.fields
    left_out = {name for tables in LEFT_OUT.values() for name in tables.get(label, "").split()}
    fields = {field.name for field in (*model._meta.fields, *model._meta.many_to_many)}
    accounted_for = {path.partition("__")[0] for path in ("id", rule.owner_path, *exported, *left_out)}
    assert fields - accounted_for == set(), "Export these fields, or add them to LEFT_OUT under their reason."
    assert left_out <= fields


def test_only_what_the_vault_writes_claims_to_be_in_it():
    claimed = {model._meta.label for model, rule in RULES.items() if isinstance(rule.export, InVault)}
    items = {kind.model._meta.label for kind in kinds()}
    assert claimed == items | {"accounts.User", "sources.Source", "changes.Change", "files.Original"}


def test_no_two_lists_share_a_name():
    names = [rule.export.name for rule in RULES.values() if isinstance(rule.export, Listed)]
    assert len(names) == len(set(names))
