"""A scratch installation with real processes, for tests and benchmarks."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.commands import Result

ROOT = Path(__file__).resolve().parents[2]
POSTGRESQL = os.environ.get("DATABASE_URL")
PATIENCE_SECONDS = 120


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.005)


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    out_path: Path
    log_path: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def out(self):
        return self.out_path.read_text()

    @property
    def log(self):
        return self.log_path.read_text()

    def wait(self):
        """Until it has printed its address, which it does once it can answer."""
        wait_until(lambda: self.out or self.process.poll() is not None, "the server")
        assert self.process.poll() is None, self.log
        return self

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(PATIENCE_SECONDS)

    def kill(self):
        self.process.kill()
        self.process.wait()


@dataclass
class Installation:
    folder: Path
    port: int
    env: dict
    servers: list = field(default_factory=list)
    program: tuple = (sys.executable, "-m", "blindgold")

    @property
    def home(self):
        return Path(self.env["BLINDGOLD_HOME"])

    @property
    def url(self):
        """The public address, to which invitations lead."""
        return self.env["BLINDGOLD_URL"].rstrip("/")

    def run(self, *arguments, check=True):
        """Run a `blindgold` command. With `check`, it must succeed."""
        return self._finish([*self.program, *map(str, arguments)], check)

    def python(self, code, **env):
        """Run code with Django set up on this installation's data, and return what it prints."""
        opening = "from blindgold import installation as _i\n_i.load_django()\nwith _i.opened(): pass\n"
        return self._finish([sys.executable, "-c", opening + code], True, PYTHONPATH=str(ROOT), **env).out

    def populate(self):
        """Add the studies `open`, `closed` and `frozen`, whose people have the tests' one password."""
        self.python("from tests.fixtures.populate import populate; populate()", BLINDGOLD_URL="")

    def start(self, *options, command="serve", port=None, wait=True):
        """Start a server on the public address, or on a free port while another is running there."""
        if port is None:
            port = free_port() if any(server.process.poll() is None for server in self.servers) else self.port
        paths = [self.folder / f"server-{len(self.servers)}.{kind}" for kind in ("out", "log")]
        with paths[0].open("wb") as out, paths[1].open("wb") as log:
            arguments = [*self.program, command, "--port", str(port), *options]
            process = subprocess.Popen(arguments, env=self.env, cwd=self.folder, stdout=out, stderr=log)
        server = Server(process, port, *paths)
        self.servers.append(server)
        return server.wait() if wait else server

    def _finish(self, arguments, check, **env):
        done = subprocess.run(arguments, env=self.env | env, cwd=self.folder, capture_output=True, timeout=600)
        result = Result(done.returncode, done.stdout, done.stderr.decode())
        assert result.status == 0 or not check, result.err
        return result


@contextlib.contextmanager
def installation(*, sqlite=False, **variables):
    """An empty installation, on its own PostgreSQL database if DATABASE_URL is set. A variable given None is unset."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="blindgold-scratch-"))).resolve()
        port = free_port()
        env = {name: value for name, value in os.environ.items() if not name.startswith(("BLINDGOLD_", "DJANGO_"))}
        env["BLINDGOLD_HOME"], env["BLINDGOLD_URL"] = str(folder / "home"), f"http://127.0.0.1:{port}"
        env["DATABASE_URL"] = stack.enter_context(fresh_database()) if POSTGRESQL and not sqlite else None
        site = Installation(folder, port, {name: value for name, value in (env | variables).items() if value})
        try:
            yield site
        finally:
            for server in site.servers:
                server.kill()


@contextlib.contextmanager
def fresh_database():
    name = f"blindgold_scratch_{uuid.uuid4().hex}"
    administer(f"CREATE DATABASE {name}")
    try:
        url = urlsplit(POSTGRESQL)
        yield f"{url.scheme}://{url.netloc}/{name}?{url.query}".rstrip("?")
    finally:
        administer(f"DROP DATABASE {name} WITH (FORCE)")


def administer(statement):
    import psycopg

    with psycopg.connect(POSTGRESQL, autocommit=True) as connection:
        connection.execute(statement)
