"""What Ada Example told her assistant over the last year, oldest first."""

from typing import Any

# How many months ago it became true, the statement, and `remember`'s other arguments.
# `replaces` gives the statement of the fact that it ends.
YEAR: list[tuple[int, str, dict[str, Any]]] = [
    (12, "Lives in Porto", {"key": "home"}),
    (12, "Is severely allergic to wasp stings, and carries adrenaline", {"always": True}),
    (12, "Her sister is Marta", {}),
    (12, "Teaches chemistry in Coimbra", {"entity": "Marta"}),
    (12, "Drives an old diesel van", {}),
    (12, "Drinks three coffees a day", {}),
    (11, "Works alone, from her kitchen table", {"source": "career"}),
    (11, "Draws her plans in Vectorworks", {"source": "career"}),
    (10, "Is learning the cello", {"quote": "third lesson today, and my fingers hurt"}),
    (10, "Takes cetirizine every spring", {"source": "health"}),
    (9, "Charges €55 an hour", {"source": "finances", "key": "rate"}),
    (8, "Has a grey cat called Musgo", {}),
    (7, "Lives in Lisbon", {"key": "home", "quote": "we finally unpacked in Lisbon"}),
    (7, "Sold the van, and gets around by cargo bike", {"replaces": "Drives an old diesel van"}),
    (6, "Prefers trains to planes", {"quote": "I'd rather lose a day than fly"}),
    (
        5,
        "Shares a studio in Marvila with Rui, a stonemason",
        {"source": "career", "replaces": "Works alone, from her kitchen table"},
    ),
    (4, "Had a daughter, Inês", {"entity": "Marta"}),
    (4, "Has given up coffee", {"replaces": "Drinks three coffees a day"}),
    (3, "Charges €70 an hour", {"source": "finances", "key": "rate"}),
    (2, "Keeps Friday afternoons free of meetings", {}),
    (1, "Is saving for a greenhouse", {"source": "finances"}),
    (0, "Plays the cello in an amateur quartet", {"replaces": "Is learning the cello"}),
]
