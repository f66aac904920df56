from agent_api.discovery import skillset
from agent_api.operation import Operation

OPERATIONS = [
    Operation(skillset.list_skills, "GET /skills", "List the guides to using this service well."),
    Operation(
        skillset.get_skill,
        "GET /skills/{name}",
        "Read a guide. The one named oneself says what is worth keeping, and how to write it.",
        explains={"name": "A name from list_skills.", "file": "Another of the guide's files, as `files` names it."},
    ),
]
