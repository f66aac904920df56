"""An owner and two agents do everything in a seeded order, beside a simple model.

Every wording and line is a word that occurs once, so the model is only: who wrote each word, which words are one
fact, and which the account shows now. Set HISTORY_SEEDS to try more seeds.
"""

import io
import os
import random
import re
import secrets
from collections import defaultdict
from contextlib import suppress

import pytest
from django.core.management import call_command

from accounts.errors import Conflict
from accounts.models import Usage
from accounts.quotas import recount
from accounts.tenancy import owner_scope
from contexts.changes.models import Change
from contexts.changes.selectors.history import edits_of
from contexts.changes.selectors.suggestions import waiting
from contexts.changes.services.suggestions import accept
from contexts.features.erase.services.facts import erase_fact
from contexts.features.erase.services.items import erase_item
from contexts.features.imports.models import Import
from contexts.features.undo.services import undo_actor
from contexts.kinds.pages.models import Fact, FactVersion, Page
from contexts.kinds.pages.services.fact_review import confirm_fact, correct_fact, move_fact
from contexts.kinds.pages.services.history import restore_from_trash
from contexts.kinds.pages.services.moves import move_page
from contexts.kinds.pages.text import hash_of
from tests.agents import agent_for, as_owner
from tests.contexts.features.erase.places import places_of

pytestmark = pytest.mark.usefixtures("no_model")

NAMES = ["profile/facts", "profile/life", "career/facts", "career/工作"]
WORD = re.compile(r"w[0-9a-f]{12}")
STEPS = 70


def address(name):
    return dict(zip(("source", "slug"), name.split("/"), strict=True))


class Machine:
    def __init__(self, owner, seed, run_jobs, folder):
        self.owner, self.random, self.run_jobs, self.folder = owner, random.Random(seed), run_jobs, folder
        self.me, self.writer = as_owner(owner), agent_for(owner, "*:write", label="Writer")
        # The second agent writes to one source, and may only suggest in the other.
        self.other = agent_for(owner, "profile:write", "career:suggest", label="Other")
        self.author, self.family, self.vouched = {}, {}, set()
        # The words of current facts and of prose, which is what the account should show.
        self.shown, self.suggested, self.texts = set(), {}, {}
        # Undone words, which the owner may bring back by restoring a page.
        self.undone = set()

    def step(self):
        moves = [self.remember] * 6 + [self.write_line, self.correct, self.move_fact, self.undo] * 2
        moves += [self.forget, self.confirm, self.rename, self.trash, self.restore, self.accept, self.bring]
        move = self.random.choice([*moves, self.erase_fact, self.erase_fact, self.erase_value, self.erase_page])
        with suppress(IndexError):  # there is nothing yet to do it to
            move()
        assert self.showing() == self.shown, move.__name__
        self.texts |= {(page.identity, page.hash): page.markdown for page in self.pages()}

    def rows(self, rows):
        with owner_scope(self.owner.pk):
            return list(rows.order_by("pk"))

    def pages(self):
        return self.rows(Page.objects.all())

    def fact(self):
        return self.random.choice(self.rows(Fact.objects.all()))

    def showing(self, pages=None):
        facts = [fact.statement for fact in self.rows(Fact.objects.filter(page__in=pages or self.pages()))]
        return set(WORD.findall(" ".join([*facts, *(page.prose for page in pages or self.pages())])))

    def do(self, function, **arguments):
        with owner_scope(self.owner.pk):
            return function(self.me.access, **arguments)

    def word(self, author, *, replacing=None):
        word = f"w{secrets.token_hex(6)}"
        self.author[word], self.family[word] = author.pk, self.family[replacing] if replacing else word
        return word

    def wrote(self, answer, word, *, replacing=None):
        if answer["status"] == "pending":
            self.suggested[answer["approval_url"].split("/")[-2]] = word, replacing
        else:
            assert answer["status"] == "saved", answer
            self.shown = self.shown - {replacing} | {word}

    def remember(self):
        who, name = self.random.choice([self.me, self.writer, self.other]), self.random.choice(NAMES)
        key = self.random.choice(["", "", "home", "job"]) if who is not self.other or "profile" in name else ""
        holders = self.rows(Fact.objects.filter(source=address(name)["source"], key=key).exclude(key=""))
        old = holders[0].statement if holders else None
        word = self.word(who.access.author, replacing=old)
        self.wrote(who.remember(statement=word, key=key, **address(name)), word, replacing=old)
        # A page that an undo brings back can give a key a second value.
        self.shown -= {holder.statement for holder in holders}

    def write_line(self):
        who, name = self.random.choice([self.me, self.writer, self.other]), self.random.choice(NAMES)
        page, word = who.get_page(**address(name)), self.word(who.access.author)
        answer = who.put_page(
            **address(name), markdown=f"{word} 好\n\n{page.get('markdown', '')}", hash=page.get("hash", "")
        )
        self.wrote(answer, word)

    def correct(self):
        fact = self.fact()
        word = self.word(self.owner.actor, replacing=fact.statement)
        self.do(correct_fact, id=fact.public_id, statement=word, entity="", key=fact.key, valid_until="")
        self.wrote({"status": "saved"}, word, replacing=fact.statement)

    def confirm(self):
        fact = self.fact()
        self.do(confirm_fact, id=fact.public_id)
        self.vouched.add(fact.statement)

    def forget(self):
        fact = self.fact()
        self.random.choice([self.me, self.writer]).forget(id=fact.public_id)
        self.shown.remove(fact.statement)

    def move_fact(self):
        fact = self.fact()
        # Two values of one key in one source are another test's subject.
        names = [name for name in NAMES if not fact.key or name.startswith(fact.source)]
        self.do(move_fact, id=fact.public_id, to=self.random.choice(names))

    def rename(self):
        page = self.random.choice(self.pages())
        has_keys = self.rows(Fact.objects.filter(page=page).exclude(key=""))
        names = [name for name in [*NAMES, "profile/other", "career/other"] if not has_keys or page.source in name]
        with suppress(Conflict):
            self.do(move_page, item=page.public_id, to=self.random.choice(names))

    def trash(self):
        page = self.random.choice(self.pages())
        self.shown -= self.showing([page])
        self.random.choice([self.me, self.writer]).delete_page(**address(page.public_id))

    def restore(self):
        page = self.random.choice(self.rows(Page.with_deleted.exclude(deleted_at=None)))
        if "key:" not in page.markdown and not set(WORD.findall(page.markdown)) & self.shown:
            self.do(restore_from_trash, item=page.public_id, identity=page.identity)
            self.shown |= set(WORD.findall(page.markdown))

    def accept(self):
        suggestion = self.random.choice(self.rows(waiting(self.me.access)))
        with suppress(Conflict):
            self.do(accept, id=suggestion.public_id)
            word, replacing = self.suggested[suggestion.public_id]
            self.wrote({"status": "saved"}, word, replacing=replacing)

    def bring(self):
        words = [self.word(self.owner.actor) for _ in range(2)]
        (path := self.folder / f"{words[0][:4]}.txt").write_text("".join(f"- {word}\n" for word in words))
        call_command("import", self.owner.handle, str(path), stdout=io.StringIO())
        for word in words:
            self.author[word] = self.rows(Import.objects.all())[-1].actor_id
        self.shown |= set(words)

    def undo(self):
        imports = [job.actor for job in self.rows(Import.objects.select_related("actor"))]
        actor = self.random.choice([self.writer.access.actor, self.other.access.actor, *imports[-1:]])
        before, undone = self.shown, self.do(undo_actor, actor=actor)
        self.shown = self.showing()
        theirs = {word for word in before if self.author[word] == actor.pk and word not in self.vouched}
        assert before - theirs <= self.shown, "Somebody else's work went."
        named = " ".join(left.statement for left in undone.details)
        for page in self.pages():
            for word in self.showing([page]):
                if self.author[word] == actor.pk and word not in self.vouched | self.undone:
                    assert word in named or page.public_id in undone.left, "Its work stayed without a word."
        self.undone |= theirs - self.shown

    def erase_fact(self):
        version = self.random.choice(self.rows(FactVersion.objects.all()))
        self.do(erase_fact, id=f"{version.page}#{version.short_id}", value="all")
        family = self.family[version.statement]
        self.erased({word for word in self.author if self.family[word] == family})

    def erase_value(self):
        version = self.random.choice(self.rows(FactVersion.objects.exclude(removed_by=None)))
        self.do(erase_fact, id=f"{version.page}#{version.short_id}", value=version.claim)
        self.erased(set(WORD.findall(version.statement)))

    def erase_page(self):
        page = self.random.choice(self.rows(Page.with_deleted.all()))
        elsewhere = {
            word
            for (identity, _), text in self.texts.items()
            if identity != page.identity
            for word in WORD.findall(text)
        }
        own = self.showing([page]) if page.deleted_at is None else set(WORD.findall(page.markdown)) - elsewhere
        self.do(erase_item, id=page.identity)
        self.texts = {key: text for key, text in self.texts.items() if key[0] != page.identity}
        # Its facts also go from the history of the pages that they came from.
        moved = {word for word in self.author if any(self.family[word] == self.family[one] for one in elsewhere)}
        with owner_scope(self.owner.pk):
            kept = set(WORD.findall(" ".join(FactVersion.objects.values_list("statement", flat=True))))
        self.texts = {key: text for key, text in self.texts.items() if not (moved - kept) & set(WORD.findall(text))}
        self.shown -= own
        self.erased(own - elsewhere)

    def erased(self, words):
        self.shown -= words
        self.texts = {key: text for key, text in self.texts.items() if not words & set(WORD.findall(text))}
        self.run_jobs(self.owner, queue="bulk")
        assert not words or places_of(self.owner, *words) == set()
        self.check_versions()

    def check_versions(self):
        with owner_scope(self.owner.pk):
            changes = list(Change.objects.applied().exclude(version="").order_by("pk"))
            stored = {
                (one.identity, one.version): edit.after["markdown"]
                for one, edit in zip(changes, edits_of(changes), strict=True)
            }
            charged = Usage.objects.get(owner=self.owner).bytes
            recount(self.owner)
            assert Usage.objects.get(owner=self.owner).bytes == charged
        assert all(hash_of(text) == hash for (_page, hash), text in stored.items())
        assert self.texts.items() <= stored.items()
        latest = defaultdict(str, {change.identity: change.version for change in changes})
        for page in self.pages():
            assert (
                self.me.get_versions(**address(page.public_id), hash=latest[page.identity])["markdown"] == page.markdown
            )


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORY_SEEDS", "2"))))
def test_history_undo_and_erasing_agree_with_the_model(owner, seed, run_jobs, tmp_path):
    machine = Machine(owner, seed, run_jobs, tmp_path)
    for _ in range(STEPS):
        machine.step()
    machine.check_versions()
