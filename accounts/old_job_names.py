"""Release 0.1.0 stored the import path of a job's handler. These paths are data now: never update them."""

OLD_JOB_NAMES = {
    "contexts.changes.reminders.remind": "send_reminder",
    "contexts.files.extraction.read_file": "extract_file",
    "contexts.files.originals.discard_original": "discard_original",
    "contexts.search.backlog.embed_backlog": "embed_backlog",
    "contexts.transfer.importing.planning.read_upload": "plan_import",
    "contexts.transfer.importing.running.run_imports": "run_imports",
    "contexts.transfer.importing.running.drop_upload": "drop_import_upload",
    "contexts.transfer.vault.checking.check_storage": "check_storage",
    "contexts.transfer.vault.closing.erase_account": "erase_account",
    "contexts.transfer.vault.mirroring.mirror": "mirror_vault",
    "grants.oauth.notices.mail_about_replay": "mail_about_replay",
    "grants.operator_notice.tell_owner_of_key": "mail_about_operator_key",
    "oneself_site.tasks.tidy_account": "tidy_account",
    "publicsite.sites.storing.discard_archive": "discard_site_archive",
    "publicsite.sites.storing.discard_strays": "discard_stray_site_files",
}
