"""Install the project as a stranger would, and see that it works away from the checkout.

    python -m scripts.release.check_install PYTHON... [--keep FOLDER]

A wheel of the working tree, and the last commit by its git+file:// URL, each go into a new environment of each
Python, with the newest versions that pyproject.toml allows. There `demo` runs, and a library is built and asked,
with no network; and `serve` must give the pages and answer questions. Cutting the network needs Linux's `unshare`.
"""

import argparse
import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]
NO_NETWORK = ["unshare", "--map-root-user", "--net"]
# Each asks for another kind of file that the package must hold: pages, Cypher, weights.
ANSWERS = {
    "/": "Concept Atlas",
    "/static/pages/home.js": "export",
    "/api/v1/reading-list?q=BERT": "N19-1423",
    "/api/v1/search?q=word+alignment": "word alignment",
    "/api/v1/schema": "DEPENDS_ON",
}
POSTED = {
    "/api/v1/cypher": ({"query": "MATCH (d:Document {id: 'N19-1423'}) RETURN d.year"}, "2019"),
    "/api/v1/maps": ({"text": "We train a language model on a parallel corpus."}, "language model"),
}
LIBRARY = """\
@article{count, title = {Counting newts by torchlight}, year = 2019, abstract = {Torchlight finds more newts.}}
@article{ice, title = {Newts under winter ice}, year = 2021, abstract = {Winter ice leaves newts little oxygen.}}
"""


def check(requirement: str, python: str, folder: Path) -> None:
    run([*UV, "venv", "--python", python, folder / "venv"])
    run([*UV, "pip", "install", "--python", folder / "venv", requirement])
    command = folder / "venv" / "bin" / "conceptatlas"
    # Nothing of the checkout, and no cached model or setting of the user's, may help.
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    (folder / "library.bib").write_text(LIBRARY, encoding="utf-8")
    for line, expected in {
        "--version": version,
        "demo": "Reading list: neural machine translation",
        "build library.bib --atlas mine --format json": '"documents": 2',
        "reading-list newts --atlas mine": "Counting newts by torchlight",
    }.items():
        expect(expected, run([*NO_NETWORK, command, *line.split()], folder, environment), line)
    with serving(command, folder, environment) as address:
        for path, expected in ANSWERS.items():
            expect(expected, ask(address + path), path)
        for path, (body, expected) in POSTED.items():
            expect(expected, ask(address + path, json.dumps(body).encode()), path)


def run(command: list[str | Path], folder: Path = ROOT, environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-3000:]}")
    return done.stdout


@contextlib.contextmanager
def serving(command: Path, folder: Path, environment: dict[str, str]) -> Iterator[str]:
    arguments = [str(command), "serve", "--port", "0", "--workers", "1"]
    with subprocess.Popen(
        arguments, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        assert server.stderr
        try:
            line = server.stderr.readline()
            announced = re.search(r"http://127\.0\.0\.1:\d+", line)
            if announced is None:
                sys.exit(f"serve did not give its address. It said: {line}")
            yield announced[0]
        finally:
            server.terminate()
            server.communicate()


def ask(address: str, body: bytes | None = None) -> str:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(address, body, {"Content-Type": "application/json"})) as response:
        return str(response.read().decode())


def expect(expected: str, answer: str, question: str) -> None:
    if expected not in answer:
        sys.exit(f"The answer to {question} lacks {expected!r}:\n{answer[:1000]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pythons", nargs="+", metavar="PYTHON", help="a version, or an interpreter's path")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="a new folder, to keep the environments in"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        place = (options.keep or Path(scratch)).resolve()
        # By way of the source archive, so that is checked too.
        run([*UV, "build", "--out-dir", place / "dist"])
        (wheel,) = (place / "dist").glob("*.whl")
        commit = run(["git", "rev-parse", "HEAD"]).strip()
        requirements = {"wheel": str(wheel), "git": f"git+{ROOT.as_uri()}@{commit}"}
        for number, python in enumerate(options.pythons):
            for name, requirement in requirements.items():
                check(requirement, python, place / f"{name}-{number}")
                print(
                    f"Python {python}, from {name}: it installed, built with no network, and served.",
                    flush=True,
                )


if __name__ == "__main__":
    main()
