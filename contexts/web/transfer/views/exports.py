"""These open their own scopes, unlike the owner's other pages: one needs a snapshot, and one ends the owner."""

from collections.abc import AsyncIterator, Generator
from contextlib import closing
from typing import Any, cast

from asgiref.sync import sync_to_async
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.core.handlers.asgi import ASGIRequest
from django.db import connection
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from accounts.errors import Refusal
from accounts.models import User
from accounts.ratelimit import count_call
from accounts.reauthentication import recent_sign_in_required
from accounts.tenancy import owner_scope
from contexts.core.access import Access
from contexts.core.kind import kinds
from contexts.features.vault.services.account_deletion import delete_account as delete
from contexts.features.vault.services.export import export_chunks, export_name

EXPORTS_A_MINUTE = 5


class DeletionForm(forms.Form):
    handle = forms.CharField(
        label=gettext_lazy("Type your handle to confirm"),
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )

    def __init__(self, *args: Any, owner: User) -> None:
        super().__init__(*args)
        self.owner = owner

    def clean_handle(self) -> str:
        if self.cleaned_data["handle"].lower() != self.owner.handle:
            raise forms.ValidationError(_("That is not your handle, so nothing was deleted."))
        return self.owner.handle


@never_cache
@login_required
def export(request: HttpRequest) -> HttpResponseBase:
    owner = cast(User, request.user)
    if request.method != "POST":
        return _page(request, "transfer/export.html")
    try:
        count_call(f"export:{owner.pk}", limit=EXPORTS_A_MINUTE)
        chunks = export_chunks(owner)
        # Until the first piece is made, a failure can still be a message and not a broken download.
        stream = _resumed(next(chunks), chunks)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("transfer:export")
    # A download can take an hour, and would keep its connection from the pool until it ends.
    connection.close()
    # Under ASGI, Django would gather an ordinary iterator in memory before sending any of it.
    response = StreamingHttpResponse(
        _awaitable(stream) if isinstance(request, ASGIRequest) else stream, "application/zip"
    )
    response["Content-Disposition"] = content_disposition_header(True, export_name(owner)) or ""
    return response


@never_cache
@recent_sign_in_required
def delete_account(request: HttpRequest) -> HttpResponseBase:
    owner = cast(User, request.user)
    form = DeletionForm(request.POST if request.method == "POST" else None, owner=owner)
    if not form.is_valid():
        return _page(request, "transfer/delete_account.html", form=form)
    logout(request)
    if delete(Access.of_owner(owner)):
        messages.success(request, _("Your account and everything in it are deleted."))
    else:
        messages.success(request, _("Your account is closed. Its content is erased as soon as storage is back."))
    return redirect("/")


def _page(request: HttpRequest, template: str, **context: Any) -> HttpResponseBase:
    access = Access.of_owner(cast(User, request.user))
    with owner_scope(access.owner.pk):
        counts = {kind.name: access.visible(kind.model.objects.all()).count() for kind in kinds()}
        return render(request, template, {"counts": counts, **context})


def _resumed(first: bytes, rest: Generator[bytes, None, None]) -> Generator[bytes, None, None]:
    with closing(rest):
        yield first
        yield from rest


async def _awaitable(chunks: Generator[bytes, None, None]) -> AsyncIterator[bytes]:
    take = sync_to_async(lambda: next(chunks, None))
    while (chunk := await take()) is not None:
        yield chunk
