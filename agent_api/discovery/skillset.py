"""The skills that this site serves. Each is a folder under `skills/`, in which `$origin` stands for the site."""

import hashlib
import io
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml
from django.conf import settings

from accounts.errors import NotFound
from contexts.core.access import Access
from contexts.core.arguments import one_page_of
from contexts.core.results import Listing, Result

MAIN_FILE = "SKILL.md"
SKILLS_PATH = "/.well-known/agent-skills"

_FOLDER = Path(__file__).with_name("skills")


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    files: dict[str, str]

    @property
    def archive(self) -> bytes:
        """No timestamps or compression, so that every process makes the same bytes and the digest matches."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for path, text in self.files.items():
                entry = zipfile.ZipInfo(path)
                entry.external_attr = 0o100644 << 16
                archive.writestr(entry, text)
        return packed.getvalue()

    @property
    def digest(self) -> str:
        return f"sha256:{hashlib.sha256(self.archive).hexdigest()}"

    def text_of(self, file: str) -> str:
        if file not in self.files:
            raise NotFound(f"The skill has no such file. It has: {', '.join(self.files)}.")
        return self.files[file]


class SkillSummary(Result):
    name: str
    description: str


class Skills(Listing):
    skills: list[SkillSummary]


class SkillText(SkillSummary):
    markdown: str
    files: list[str]


def all_skills() -> dict[str, Skill]:
    return _read_skills(settings.ONESELF_ORIGIN)


def skill_named(name: str) -> Skill:
    if name not in all_skills():
        raise NotFound(f"There is no such skill. There is: {', '.join(all_skills())}.")
    return all_skills()[name]


def list_skills(access: Access, *, limit: int = 50, cursor: str | None = None) -> Skills:
    found, next_cursor = one_page_of(list(all_skills().values()), limit=limit, cursor=cursor)
    summaries = [SkillSummary(name=skill.name, description=skill.description) for skill in found]
    return Skills(skills=summaries, next_cursor=next_cursor)


def get_skill(access: Access, *, name: str, file: str = MAIN_FILE) -> SkillText:
    skill = skill_named(name)
    return SkillText(name=name, description=skill.description, markdown=skill.text_of(file), files=list(skill.files))


@cache
def _read_skills(origin: str) -> dict[str, Skill]:
    return {main.parent.name: _read_skill(main.parent, origin) for main in sorted(_FOLDER.glob(f"*/{MAIN_FILE}"))}


def _read_skill(folder: Path, origin: str) -> Skill:
    files = {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8").replace("$origin", origin)
        for path in sorted(folder.rglob("*.md"))
    }
    titles = {path: text.partition("\n")[0].lstrip("# ") for path, text in files.items() if path != MAIN_FILE}
    files[MAIN_FILE] += "\n## More\n\n" + "".join(f"- [{title}]({path})\n" for path, title in titles.items())
    frontmatter = yaml.safe_load(files[MAIN_FILE].split("---\n")[1])
    return Skill(folder.name, frontmatter["description"], files)
