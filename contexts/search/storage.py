"""Writes a passage to the index's three tables in one statement."""

from collections.abc import Mapping, Sequence
from typing import Any

from accounts import prepared

INSERT = """
    WITH passage AS (
        INSERT INTO search_passage (
            owner_id, item, item_key, entry_id, kind, source, title, heading, text,
            expires_at, retired, wording_key, details_key, terms
        ) VALUES (
            %(owner)s, %(item)s, %(item_key)s::bigint, %(entry_id)s, %(kind)s, %(source)s, %(title)s, %(heading)s,
            %(text)s, %(expires_at)s, %(retired)s, %(wording_key)s::bigint, %(details_key)s::bigint, %(terms)s::bigint[]
        ) RETURNING id, owner_id, kind, source, expires_at, retired, terms
    ), signature AS (
        INSERT INTO search_signature (
            owner_id, passage_id, kind, source, expires_at, retired, project, tier, traits, model, embedding, labels
        )
        SELECT owner_id, id, kind, source, expires_at, retired,
            %(project)s, %(tier)s, int8send(id) || %(attributes)s, %(model)s, %(embedding)s::halfvec, %(labels)s::bytea
        FROM passage
    )
    INSERT INTO search_posting (owner_id, term, passage_id, count)
    SELECT owner_id, term, id, count FROM passage, unnest(terms, %(counts)s::smallint[]) AS counted (term, count)
"""

UPDATE = """
    WITH passage AS (
        UPDATE search_passage
        SET entry_id = %(entry_id)s, source = %(source)s, title = %(title)s, expires_at = %(expires_at)s,
            retired = %(retired)s, details_key = %(details_key)s::bigint
        WHERE owner_id = %(owner)s AND item_key = %(item_key)s AND id = %(id)s
    )
    UPDATE search_signature
    SET source = %(source)s, expires_at = %(expires_at)s, retired = %(retired)s, tier = %(tier)s,
        project = %(project)s, traits = int8send(passage_id) || %(attributes)s
    WHERE owner_id = %(owner)s AND passage_id = %(id)s
"""

DELETE = """
    WITH passage AS (
        DELETE FROM search_passage WHERE owner_id = %(owner)s AND item_key = %(item_key)s AND id = %(id)s
        RETURNING terms
    ), signature AS (
        DELETE FROM search_signature WHERE owner_id = %(owner)s AND passage_id = %(id)s
    )
    DELETE FROM search_posting
    WHERE owner_id = %(owner)s AND term = ANY((SELECT terms FROM passage)::bigint[]) AND passage_id = %(id)s
"""

EMBED = """
    UPDATE search_signature SET model = %(model)s, embedding = %(embedding)s::halfvec, labels = %(labels)s::bytea
    WHERE owner_id = %(owner)s AND passage_id = %(id)s
"""


def write(statement: str, rows: Sequence[Mapping[str, Any]]) -> None:
    prepared.run_many(statement, rows)
