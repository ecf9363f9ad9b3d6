"""Run every protocol through a real llama.cpp server on four short cases, in a data folder of its own.

This shows that the parts fit together. It says nothing about the quality of any protocol.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

HERE = Path(__file__).parent
COLUMNS = "{:<18}{:>9}{:>7}{:>17}{:>17}{:>9}  {}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(server, address):
    while server.poll() is None:
        try:
            with build_opener(ProxyHandler({})).open(f"{address}/health"):
                return
        except OSError:
            time.sleep(0.5)
    sys.exit("llama-server stopped before it was ready. Its log is server.log in the folder named above.")


def blindgold(folder, *arguments):
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    command = [sys.executable, "-m", "blindgold", *arguments, "--json"]
    done = subprocess.run(
        command, cwd=folder, env=environment | {"BLINDGOLD_HOME": str(folder / "home")}, capture_output=True
    )
    if not done.stdout:
        sys.exit(done.stderr.decode())
    return json.loads(done.stdout)


def run_arms(folder, address):
    config = (folder / "arms.toml").read_text().replace("http://127.0.0.1:8080", address)
    (folder / "arms.toml").write_text(config)
    study = blindgold(folder, "create", "study.toml")["study"]
    print(COLUMNS.format("", "Answered", "Failed", "Calls/predicted", "Tokens/predicted", "Seconds", "Causes"))
    for arm in tomllib.loads(config)["arms"]:
        started = time.monotonic()
        run = blindgold(folder, "run", study, arm, "--config", "arms.toml", "--concurrency", "1")
        usage = [f"{run['actual'][key]}/{run['predicted'][key]}" for key in ("calls", "total_tokens")]
        seconds = round(time.monotonic() - started)
        print(COLUMNS.format(arm, run["answered"], run["failed"], *usage, seconds, run["failures"] or ""), flush=True)
        yield run["stored_as"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="the llama-server program")
    parser.add_argument("model", help="a GGUF file")
    args = parser.parse_args()
    folder, port = Path(tempfile.mkdtemp(prefix="blindgold-local-")), free_port()
    shutil.copytree(HERE, folder, dirs_exist_ok=True)
    print(f"Working in {folder}", file=sys.stderr)
    options = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 4096".split()
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen([args.server, "--model", args.model, *options], stdout=log, stderr=log)
    try:
        wait_for(server, address := f"http://127.0.0.1:{port}")
        stored = list(run_arms(folder, address))
    finally:
        server.terminate()
        server.wait()
    if not all(stored):
        sys.exit("At least one protocol answered no case.")


if __name__ == "__main__":
    main()
