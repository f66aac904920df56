import subprocess
import sys
from unittest.mock import Mock

import pytest

from oneself_site import sync as command
from oneself_site.sync.remote import PageError, Remote
from tests.agents import as_owner, grant_key
from tests.support.services import CHECKOUT

PUBLIC = "---\nvisibility: public\n---\nBuilds compilers.\n"


class Scene:
    """An account on a live server, and a git repository to keep in step with it."""

    def __init__(self, owner, url, folder, monkeypatch, capsys):
        self.owner, self.url, self.folder, self.monkeypatch, self.capsys = owner, url, folder, monkeypatch, capsys
        self.account = as_owner(owner)
        self.use_key(owner, "*:publish")
        self.git("init", "-q")

    def use_key(self, owner, *rules):
        self.monkeypatch.setenv("ONESELF_KEY", grant_key(owner, *rules, label=" ".join(rules))[1])

    def sync(self, *options):
        code = command.main([str(self.folder), "--url", self.url, *options])
        self.said = "".join(self.capsys.readouterr())
        return code

    def put(self, page, markdown):
        source, slug = page.split("/")
        assert self.account.put_page(source=source, slug=slug, markdown=markdown)["status"] == "saved"

    def there(self, page):
        source, slug = page.split("/")
        return self.account.get_page(source=source, slug=slug).get("markdown")

    def write(self, name, text, encoding="utf-8"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode(encoding))

    def here(self, name):
        return (self.folder / name).read_bytes().decode()

    def git(self, *arguments):
        identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "core.quotePath=false"]
        done = subprocess.run(["git", *identity, *arguments], cwd=self.folder, capture_output=True, check=True)
        return done.stdout.decode()

    def staged(self):
        self.git("add", ".")
        return self.git("ls-files").splitlines()


@pytest.fixture
def scene(owner, live, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NO_PROXY", "localhost")
    return Scene(owner, live.url, tmp_path, monkeypatch, capsys)


def test_edits_on_both_sides_between_two_runs_are_all_kept(scene):
    for slug in ("here", "there", "both"):
        scene.put(f"notes/{slug}", "old\r\n")
    assert scene.sync() == 0
    assert scene.here("notes/here.md") == "old\r\n"
    scene.write("notes/here.md", "edited here")
    scene.put("notes/there", "edited there")
    scene.write("notes/both.md", "my side")
    scene.put("notes/both", "their side")
    scene.write("travel/My Trip.md", "我在杭州")
    scene.put("health/睡眠", "new there")

    assert scene.sync() == 1

    (copy,) = scene.folder.glob("notes/both.conflict-*.md")
    assert scene.there("notes/here") == "edited here"
    assert scene.here("notes/there.md") == "edited there"
    assert (scene.here("notes/both.md"), scene.there("notes/both")) == ("their side", "their side")
    assert copy.read_text() == "my side"
    assert scene.there("travel/my-trip") == "我在杭州"
    assert scene.here("health/睡眠.md") == "new there"

    copy.unlink()
    assert scene.sync() == 0
    assert scene.said == "Already in step.\n"


@pytest.mark.parametrize("exists", [True, False])
def test_a_write_that_lands_during_a_run_is_not_overwritten(scene, monkeypatch, exists):
    if exists:
        scene.put("notes/a", "old")
    scene.sync()
    scene.write("notes/a.md", "mine")
    listing = Remote.pages

    def list_then_write(remote):
        yield from listing(remote)
        scene.put("notes/a", "an agent's")

    monkeypatch.setattr(Remote, "pages", list_then_write)

    assert scene.sync() == 1
    assert scene.there("notes/a") == "an agent's"
    assert sorted(path.read_text() for path in scene.folder.glob("notes/*")) == ["an agent's", "mine"]


def test_git_stages_nothing_private_not_even_a_name(scene):
    scene.put("profile/about", PUBLIC)
    scene.put("profile/aside", PUBLIC + "%% the door code %%\n")
    scene.put("career/cv", "---\nvisibility: recruiter\n---\n")
    scene.put("health/diagnosis", "private")
    scene.write(".gitignore", "*.log\n!*.md")
    scene.write("README.md", "My pages.")
    scene.sync()
    scene.write("health/written-since.md", "private")
    scene.write("health/diagnosis.md~", "an editor's backup")

    assert scene.staged() == [".gitignore", "README.md", "profile/about.md"]
    assert scene.here(".gitignore").startswith("*.log\n!*.md\n")
    assert "diagnosis" not in scene.git("diff", "--cached")


@pytest.mark.parametrize("side", ["here", "there"])
def test_a_committed_page_that_turns_private_leaves_git(scene, side):
    scene.put("profile/about", PUBLIC)
    scene.sync()
    assert "profile/about.md" in scene.staged()
    scene.git("commit", "-m", "Add my page")
    scene.write("profile/about.md", "a secret") if side == "here" else scene.put("profile/about", "a secret")

    scene.sync()

    assert scene.staged() == [".gitignore"]
    assert scene.here("profile/about.md") == "a secret"


def test_a_key_with_a_tier_ceiling_lets_git_take_the_public_pages(scene):
    scene.put("profile/about", PUBLIC + "%% the door code %%\n")
    scene.put("career/cv", "---\nvisibility: recruiter\n---\nAsks for 90k.\n")
    scene.use_key(scene.owner, "*:read:recruiter")
    scene.sync()
    assert scene.staged() == [".gitignore", "profile/about.md"]
    assert "door code" not in scene.here("profile/about.md")

    scene.write("profile/about.md", "Builds linkers.\n")
    scene.sync()
    assert scene.staged() == [".gitignore"], "the account refused the edit"


def test_a_private_text_stays_out_of_git_when_its_public_successor_fails_to_arrive(scene, monkeypatch):
    scene.put("profile/about", "a secret")
    scene.sync()
    scene.put("profile/about", PUBLIC)
    monkeypatch.setattr(Remote, "get", Mock(side_effect=PageError("It did not arrive.")))

    assert scene.sync() == 1
    assert scene.staged() == [".gitignore"]


def test_a_private_repository_takes_every_page_and_is_remembered(scene):
    scene.put("health/sleep", "private")
    scene.sync("--private-repo")
    scene.sync()
    assert scene.staged() == [".gitignore", "health/sleep.md"]

    scene.sync("--no-private-repo")
    assert scene.staged() == [".gitignore"]


def test_nothing_is_deleted_unasked(scene):
    for slug in ("gone-here", "gone-there", "edited-there"):
        scene.put(f"notes/{slug}", slug)
    scene.sync()
    (scene.folder / "notes/gone-here.md").unlink()
    scene.account.delete_page(source="notes", slug="gone-there")

    assert scene.sync() == 0
    assert scene.here("notes/gone-here.md") == scene.there("notes/gone-here") == "gone-here"
    assert (scene.here("notes/gone-there.md"), scene.there("notes/gone-there")) == ("gone-there", None)

    (scene.folder / "notes/gone-here.md").unlink()
    (scene.folder / "notes/edited-there.md").unlink()
    scene.put("notes/edited-there", "newer")
    assert scene.sync("--delete") == 0
    assert scene.there("notes/gone-here") is None
    assert [path.read_text() for path in scene.folder.glob("notes/*")] == ["newer"]


def test_a_change_that_needs_approval_waits_and_stays_out_of_git(scene):
    scene.use_key(scene.owner, "*:write")
    scene.write("profile/about.md", PUBLIC)

    assert scene.sync() == 0
    assert "/app/inbox/" in scene.said
    assert scene.there("profile/about") is None
    assert scene.here("profile/about.md") == PUBLIC
    assert scene.staged() == [".gitignore"]


def test_a_bad_file_is_named_and_the_rest_goes_on(scene):
    scene.write("notes/broken.md", "---\ntags: [a\n---\n")
    scene.write("notes/a&b.md", "x")
    scene.write("notes/deep/er.md", "x")
    scene.write("notes/wide.md", "我在杭州", "utf-16")
    (scene.folder / "notes/link.md").symlink_to(scene.folder / "notes/wide.md")

    assert scene.sync() == 1
    for cause in ("not valid YAML", "cannot be a name", "no folders inside", "symbolic link"):
        assert cause in scene.said
    assert [page["slug"] for page in scene.account.list_pages()["pages"]] == ["wide"]
    assert scene.there("notes/wide") == "我在杭州"
    scene.sync()
    assert "wide" not in scene.said


def test_every_page_of_a_long_listing_arrives(scene):
    for batch in range(2):
        scene.account.put_pages(pages=[{"source": "notes", "slug": f"{batch}-{n}", "markdown": ""} for n in range(55)])

    assert scene.sync() == 0
    assert len(list(scene.folder.glob("notes/*.md"))) == 110


def test_a_wrong_key_changes_nothing(scene, stranger, monkeypatch):
    scene.put("notes/a", "mine")
    scene.sync()

    scene.use_key(stranger, "*:publish")
    assert scene.sync("--delete") == 2
    assert "Use another folder" in scene.said
    monkeypatch.setenv("ONESELF_KEY", "osk_wrong")
    assert scene.sync("--delete") == 2
    assert scene.here("notes/a.md") == "mine"


def test_it_needs_no_django():
    code = "import sys, oneself_site.sync; sys.exit('django' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, check=False).returncode == 0


def test_a_first_run_that_fails_leaves_the_repository_alone(scene, monkeypatch):
    scene.write("docs/guide.md", "Not a page.")
    scene.staged()
    monkeypatch.setenv("ONESELF_KEY", "osk_wrong")

    assert scene.sync() == 2
    assert scene.staged() == ["docs/guide.md"]
