"""The data folder and the secret in it. Both are made on first use, for their owner alone."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    folder = Path(os.environ.get("BLINDGOLD_HOME") or platformdirs.user_data_dir("blindgold")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # A link is atomic and never overwrites, so processes that start together agree on one key.
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
