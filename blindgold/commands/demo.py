import argparse
import os

from django.conf import settings

from blindgold import installation
from blindgold.home import data_folder
from blindgold.server.listening import listen, port_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=port_number, default=8000, help="0 takes any free port (default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    leave_the_real_installation()
    installation.load_django("blindgold.demo.settings")
    # These need Django, which could not be loaded sooner.
    from blindgold.demo.building import build_demo
    from blindgold.demo.views import entrances
    from blindgold.server.running import serve

    listener = listen("127.0.0.1", args.port)
    with installation.opened():
        build_demo()
        lines = [
            "The demo is ready. Its contracts, labels and arms are all made up. Each link signs you in:",
            "",
            *(f"  {door.title:<20} {settings.PUBLIC_URL}{door.url}" for door in entrances()),
            "",
            f"To try setting up a study, use the files in {settings.HOME / 'archive'}",
            f"Ctrl-C stops it. To start afresh, delete {settings.HOME}",
        ]
        serve(listener, announce=lambda: print("\n".join(lines), flush=True))


def leave_the_real_installation() -> None:
    """The demo has a folder and a database of its own, has no public address, and sends no mail."""
    home = data_folder() / "demo"
    for name in list(os.environ):
        if name.startswith("BLINDGOLD_") or name == "DATABASE_URL":
            del os.environ[name]
    os.environ["BLINDGOLD_HOME"] = str(home)
