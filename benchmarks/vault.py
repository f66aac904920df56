"""What mirroring, exporting, deleting and rebuilding one large account cost, on local storage."""

import argparse
import time
from collections.abc import Callable

from benchmarks.harness import running_instance
from benchmarks.report import print_table

BODY = "Notes on sailing, part {}. It took up most of that spring, and I would do it again.\n" * 12


def measure(owner_id: int, *, pages: int, versions: int) -> None:
    from accounts import object_storage
    from accounts.models import Job, User
    from accounts.tenancy import owner_scope
    from contexts.core.access import Access
    from contexts.features.vault import layout
    from contexts.features.vault.services import mirror
    from contexts.features.vault.services.account_deletion import delete_account
    from contexts.features.vault.services.export import export_chunks
    from contexts.features.vault.services.mirror import update_mirror
    from contexts.features.vault.services.rebuild import rebuild
    from contexts.features.vault.writer import STEPS_A_FILE
    from contexts.kinds.pages.services.pages import put_page

    owner = User.objects.get(pk=owner_id)
    folder, rows = object_storage.folder_of(owner), []

    def write(slugs: list[str]) -> None:
        """The job is taken back, so that the mirror runs in this process, where it can be timed."""
        for start in range(0, len(slugs), 25):
            with owner_scope(owner_id):
                for slug in slugs[start : start + 25]:
                    markdown = BODY.replace("{}", str(time.monotonic_ns()))
                    put_page(Access.of_owner(owner), source="notes", slug=slug, markdown=markdown)
                Job.objects.filter(owner=owner).delete()

    def timed(name: str, work: Callable[[], object]) -> None:
        started, busy = time.perf_counter(), time.process_time()
        work()
        rows.append([name, time.perf_counter() - started, time.process_time() - busy])

    mirror.TURN_SECONDS = 3600
    write([f"page-{number}" for number in range(pages)])
    timed(f"mirror {pages:,} new pages", lambda: update_mirror.handler(owner_id, ""))
    write(["busy"] * versions)
    update_mirror.handler(owner_id, "")
    write(["busy"])
    timed(f"mirror one write to a page with {versions:,} versions", lambda: update_mirror.handler(owner_id, ""))
    assert len(object_storage.contents(layout.vault_folder(owner))) == 3 * pages + versions // STEPS_A_FILE + 4
    timed("export", lambda: sum(map(len, export_chunks(owner))))
    with owner_scope(owner_id):
        User.objects.filter(pk=owner_id).delete()
    timed("rebuild", lambda: rebuild(folder))
    again = User.objects.get(handle=owner.handle)
    timed("delete the account", lambda: delete_account(Access.of_owner(again)))
    print_table(["", "seconds", "of which Python's processor time"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=5000)
    parser.add_argument("--versions", type=int, default=1000)
    options = parser.parse_args()
    with running_instance(ONESELF_EMBEDDING_MODEL="off") as instance:
        (owner,) = instance.add_owners(1)
        instance.set_up_django()
        measure(owner.id, pages=options.pages, versions=options.versions)


if __name__ == "__main__":
    main()
