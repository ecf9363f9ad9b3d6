import argparse
import logging

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

from blindgold.server.listening import listen, port_number
from blindgold.server.running import serve
from studies.accounts import first_account_link


def add_arguments(parser: argparse.ArgumentParser) -> None:
    port = (settings.ADDRESS.is_local and settings.ADDRESS.port) or 8000
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=port_number, default=port, help="0 takes any free port (default: %(default)s)")
    parser.add_argument("--log-requests", action="store_true", help="log every request, not only failed and slow ones")


def run(args: argparse.Namespace) -> None:
    if args.log_requests:
        logging.getLogger("blindgold.requests").setLevel(logging.DEBUG)
    listener = listen(args.host, args.port)
    SessionStore.clear_expired()
    lines = [f"Serving {settings.PUBLIC_URL}/ with the data in {settings.HOME}"]
    if link := first_account_link():
        lines += [
            "Nobody can create a study in the browser yet. This link works once, for the first who may:",
            link.url,
        ]
    serve(listener, announce=lambda: print("\n".join(lines), flush=True))
