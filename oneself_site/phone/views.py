from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from contexts.web.notes.forms import CaptureForm

SHARED_FIELDS = ("title", "text", "url")
PAPER = "#f7f4ed"


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {"src": static(f"img/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size, purpose in [(192, "any"), (512, "any"), (512, "maskable")]
    ]
    # A POST keeps the text out of addresses, and so out of the browser's history and a proxy's log.
    share_target = {
        "action": reverse("phone:shared_text"),
        "method": "POST",
        "enctype": "application/x-www-form-urlencoded",
        "params": {name: name for name in SHARED_FIELDS},
    }
    document = {
        "id": reverse("home"),
        "name": "OneSelf",
        "short_name": "OneSelf",
        "start_url": reverse("home"),
        "scope": "/",
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": icons,
        "share_target": share_target,
    }
    return JsonResponse(document, content_type="application/manifest+json")


@csrf_exempt
@never_cache
def shared_text(request: HttpRequest) -> HttpResponse:
    """The phone's share sheet sends no CSRF token, so this saves nothing: it only fills in the journal's form."""
    text = _joined([request.POST.get(name, "").strip() for name in SHARED_FIELDS])
    if not request.user.is_authenticated:
        # A redirect to the sign-in page would lose the text.
        return render(request, "phone/signed_out.html", {"text": text})
    form = CaptureForm(initial={"content": text})
    form.fields["content"].widget.attrs["rows"] = 8
    return render(request, "phone/shared_text.html", {"form": form})


def _joined(parts: list[str]) -> str:
    """Apps often repeat the title or the address inside the text."""
    distinct = list(dict.fromkeys(filter(None, parts)))
    return "\n".join(part for part in distinct if sum(part in other for other in distinct) == 1)
