"""One settings file for every installation. What differs between them comes from the environment."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
from csp.constants import NONE, SELF

from blindgold.home import data_folder, secret_key

HOME = data_folder()
SECRET_KEY = secret_key(HOME)
DEBUG = False

PUBLIC_URL = os.environ.get("BLINDGOLD_URL", "http://127.0.0.1:8000").rstrip("/")
_address = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = [_address.hostname or "", "127.0.0.1", "localhost", "[::1]"]

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
ASSETS = _package if (_package / "templates").is_dir() else _package.parent

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.forms",
    "django_htmx",
    "template_partials",
    "axes",
    "studies",
    "documents",
    "sampling",
    "labelling",
    "adjudication",
    "evaluation",
    "evaluation.runs",
    "blindgold.setup",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "studies.middleware.PrivateMiddleware",
    "studies.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "blindgold.urls"
FORM_RENDERER = "studies.forms.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["studies.formatting"],
        },
    }
]

if os.environ.get("DATABASE_URL"):
    _database = dict(dj_database_url.config(conn_max_age=600, conn_health_checks=True))
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "blindgold.sqlite3",
        "CONN_MAX_AGE": None,
        # WAL lets people read during a save, FULL makes each commit durable, and an immediate
        # transaction waits for its turn instead of failing when it first writes.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = HOME / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "studies.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"

AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_USERNAME_FORM_FIELD = "username"
AXES_LOCKOUT_TEMPLATE = "studies/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        **{f"{kind}-src": [SELF] for kind in ("script", "style", "img", "connect")},
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

EMAIL_HOST = os.environ.get("BLINDGOLD_SMTP_HOST", "")
EMAIL_PORT = int(os.environ.get("BLINDGOLD_SMTP_PORT", "587"))
EMAIL_HOST_USER = os.environ.get("BLINDGOLD_SMTP_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("BLINDGOLD_SMTP_PASSWORD", "")
EMAIL_USE_TLS = os.environ.get("BLINDGOLD_SMTP_SECURITY", "starttls") == "starttls"
EMAIL_USE_SSL = os.environ.get("BLINDGOLD_SMTP_SECURITY") == "tls"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = os.environ.get("BLINDGOLD_SMTP_FROM", f"blindgold@{_address.hostname}")

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_I18N = False
USE_TZ = True
