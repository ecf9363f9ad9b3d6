import contextlib
import io
import sys
from dataclasses import dataclass

from blindgold.cli import main


@dataclass
class Result:
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()


def blindgold(*arguments):
    """Run the command line in this process, on the test's database."""
    out, err, status = io.TextIOWrapper(io.BytesIO()), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code or 0
            if isinstance(status, str):
                print(status, file=sys.stderr)
                status = 1
    out.flush()
    return Result(status, out.buffer.getvalue(), err.getvalue())
