"""A project is named by its git remote or by a plain name. Every spelling of one remote gives the same name."""

import re
import unicodedata

LONGEST_PROJECT = 300

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://")
# `git@host:path`, as scp writes an address. Without a user, the dot tells a host from "work: notes" or "c:/src".
_SCP_STYLE = re.compile(r"(?:\S*@(?P<alias>[\w.-]+)|(?P<host>[\w-]+(?:\.[\w-]+)+)):(?P<path>\S+)")
_USER = re.compile(r"\S*@(?=[\w.-]+/)")


def project_name(text: str) -> str:
    """`host/path` for a remote, with no scheme, user, password, port, query or `.git`. Always in lower case."""
    name = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    if scheme := _SCHEME.search(name):
        # Up to the last @, because people leave / and @ unescaped in passwords.
        host, _, path = name[scheme.end() :].rpartition("@")[2].partition("/")
        name = re.sub(r":\d*$", "", host) + "/" + path
        name = re.split("[?#]", name)[0]
    elif remote := _SCP_STYLE.fullmatch(name):
        name = f"{remote['alias'] or remote['host']}/{remote['path'].lstrip('/')}"
    elif user := _USER.match(name):
        name = name[user.end() :] if user.end() > 1 else name  # `@scope/package` is a plain name
    return name.rstrip("/").removesuffix(".git").rstrip("/")
