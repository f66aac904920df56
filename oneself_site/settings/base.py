"""What the project is made of, wherever it runs."""

from pathlib import Path

from celery.schedules import crontab

from oneself_site.settings.limits import ONESELF_REQUEST_BYTES

_SITE = Path(__file__).resolve().parent.parent
# A wheel carries the templates inside the package. A checkout keeps them beside it.
_TEMPLATES = _SITE / "templates" if (_SITE / "templates").is_dir() else _SITE.parent / "templates"

INSTALLED_APPS = [
    "oneself_site",
    "publicsite",
    "publicsite.moderation",
    "publicsite.sites",
    "grants",
    "grants.oauth",
    "contexts.core",
    "contexts.changes",
    "contexts.search",
    "contexts.kinds.pages",
    "contexts.kinds.notes",
    "contexts.kinds.choices",
    "contexts.kinds.files",
    "contexts.features.imports",
    "contexts.features.vault",
    "accounts",
    "accounts.signup",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.github",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "oauth2_provider",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "oneself_site.static_files.StaticFilesMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.middleware.preferences_middleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

ROOT_URLCONF = "oneself_site.urls"
AUTH_USER_MODEL = "accounts.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
DATA_UPLOAD_MAX_MEMORY_SIZE = ONESELF_REQUEST_BYTES

# Served straight from the packages, so that no install needs `collectstatic`.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "agent_api.rest.authentication.GrantAuthentication",
        "agent_api.rest.authentication.OwnerSessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["agent_api.rest.throttling.GrantThrottle"],
    "DEFAULT_PARSER_CLASSES": ["agent_api.rest.parsers.JSONObjectParser", "rest_framework.parsers.MultiPartParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "agent_api.rest.negotiation.JSONByDefault",
    "EXCEPTION_HANDLER": "agent_api.rest.exceptions.exception_handler",
}

# Every module that defines a task or a `@background` job. A worker imports them as it starts.
CELERY_IMPORTS = [
    "accounts.tasks",
    "contexts.changes.emails",
    "contexts.changes.tasks",
    "contexts.kinds.files.extraction",
    "contexts.kinds.files.originals",
    "contexts.search.backlog",
    "contexts.search.tasks",
    "contexts.features.imports.services.preview",
    "contexts.features.imports.services.run",
    "contexts.features.reindex",
    "contexts.features.vault.services.check",
    "contexts.features.vault.services.account_deletion",
    "contexts.features.vault.services.mirror",
    "grants.oauth.emails",
    "grants.oauth.tasks",
    "grants.emails",
    "oneself_site.tasks",
    "publicsite.moderation.tasks",
    "publicsite.sites.storage",
]
# A task's name stays the same when its module moves, because queued messages hold it.
CELERY_BEAT_SCHEDULE = {
    "resend overdue jobs": {"task": "accounts.tasks.resend_overdue_jobs", "schedule": 10},
    "catch up embeddings": {"task": "contexts.search.tasks.catch_up_embeddings", "schedule": 60},
    "sweep OAuth": {"task": "grants.oauth.tasks.sweep", "schedule": 60 * 60},
    "send daily emails": {"task": "contexts.changes.tasks.send_daily_emails", "schedule": 900},
    "count calls": {"task": "publicsite.moderation.tasks.count_calls", "schedule": 600},
    "daily upkeep": {"task": "oneself_site.tasks.start_upkeep", "schedule": crontab(hour=3, minute=17)},
}
