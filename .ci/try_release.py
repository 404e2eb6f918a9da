"""Installs Decklog in a clean environment outside the checkout, and uses it as a player would.

    python .ci/try_release.py [--python 3.12] [REQUIREMENT]

With no requirement, it builds the sdist, and the wheel from that. It needs uv.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener
from zipfile import ZipFile

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = {
    "app": "decklog",
    "campaigns": "decklog/campaigns",
    "domain": "decklog/domain",
    "notebooks": "decklog/notebooks",
    "widgets": "decklog/widgets",
}
LITTER = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "node_modules")
PATIENCE = 600
NOTEBOOKS = {
    "console": "demo",
    "marches": "demo",
    "secrets": "demo",
    "tour": "Convoy HX 84",
    "dispute": "Scharnhorst",
    "analysis": "<table",
    "convoy": "Convoy HX 84",
    "approaches": "Western Approaches",
    "portable": "Dogger Bank",
    "ca": "A night off Guadalcanal",
    "invasion": "England, 1066",
    "landing": "Schwein Lake",
    "journal": "Campaign journal",
    "war": "The Ambrey Succession",
}
"""Every notebook, with some words that it must show."""


class Failed(Exception):
    pass


def need(holds: object, why: str) -> None:
    if not holds:
        raise Failed(why)


class Trial:
    """A new user's machine: an empty folder, an empty environment, and no settings."""

    def __init__(self, folder: Path) -> None:
        self.source = Path(shutil.copytree(ROOT, folder / "source", ignore=LITTER))
        self.venv = folder / "venv"
        self.programs = self.venv / ("Scripts" if os.name == "nt" else "bin")
        self.home = folder / "Blücher's club"
        self.home.mkdir()
        ours = ("DECKLOG_", "JUPYTER", "PYTHON", "VIRTUAL_ENV")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)} | {
            "DECKLOG_STORE": str(self.home / "club.db"),
            "XDG_DATA_HOME": str(folder / "data"),
            "IPYTHONDIR": str(folder / "ipython"),
            "JUPYTER_CONFIG_DIR": str(folder / "jupyter"),
            "JUPYTER_DATA_DIR": str(folder / "jupyter"),
        }

    def run(self, *command: str | Path) -> str:
        done = subprocess.run(
            command, cwd=self.home, env=self.environment, capture_output=True, timeout=PATIENCE
        )
        out, err = (text.decode("utf-8", "replace") for text in (done.stdout, done.stderr))
        need(not done.returncode, f"{command} exited with {done.returncode}:\n{out}{err}")
        return out

    def decklog(self, *words: str | Path) -> Any:
        return json.loads(self.run(self.programs / "decklog", *words, "--json"))

    def install(self, requirement: str | Path) -> None:
        self.run("uv", "pip", "install", "--python", self.venv, requirement)

    def borrow_bytecode(self) -> None:
        """Saves compiling the libraries again. Python ignores any that is not for its source."""
        ours = Path(sysconfig.get_path("purelib"))
        theirs = Path(sysconfig.get_path("purelib", vars={"base": self.venv}))
        for compiled in ours.glob("*/**/__pycache__"):
            copy = theirs / compiled.relative_to(ours)
            if copy.parent.is_dir() and "decklog" not in compiled.relative_to(ours).parts:
                copy.mkdir(exist_ok=True)
                for file in compiled.glob("*.pyc"):
                    if not (copy / file.name).exists():  # Some wheels bring their own.
                        shutil.copy(file, copy)

    def build(self) -> Path:
        self.run("uv", "build", "--python", self.venv, self.source)
        (wheel,) = (self.source / "dist").glob("*.whl")
        sources = {
            f"{package}/{path.relative_to(self.source / folder).as_posix()}"
            for folder, package in PACKAGES.items()
            for path in (self.source / folder).rglob("*")
            if path.is_file()
        }
        with ZipFile(wheel) as archive:
            packed = {name for name in archive.namelist() if ".dist-info/" not in name}
        need(sources <= packed, f"The wheel lacks {sorted(sources - packed)}")
        need(packed <= sources, f"The wheel has strays: {sorted(packed - sources)}")
        return wheel


def demo(trial: Trial) -> None:
    played = trial.decklog("demo")
    page = (trial.home / played["report"]).read_text("utf-8")
    need(played["ok"], "The demo fails its audit")
    need("Convoy HX 84" in page and "<svg" in page, "The demo's report has no title or no map")


def pdf_report(trial: Trial) -> None:
    trial.decklog("report", "demo", "-o", "demo.pdf")
    pdf = (trial.home / "demo.pdf").read_bytes()
    need(pdf.startswith(b"%PDF-") and b"Convoy HX 84" in pdf, "The PDF is not the demo's report")
    need(len(re.findall(rb"/Type\s*/Page\b", pdf)) > 1, "The PDF has no second page")


def notebooks(trial: Trial) -> None:
    """Each is run on the demo's store, as it is when the demo opens JupyterLab."""
    where = "import decklog.notebooks as n, json; print(json.dumps(n.__path__[0]))"
    bundled = Path(json.loads(trial.run(trial.programs / "python", "-c", where)))
    need(bundled.resolve().is_relative_to(trial.venv), f"Decklog was imported from {bundled}")
    names = sorted(path.name for path in bundled.glob("*.ipynb"))
    need(names == sorted(f"{name}.ipynb" for name in NOTEBOOKS), f"The notebooks are {names}")

    copies = [Path(shutil.copy(bundled / name, trial.home)) for name in names]
    trial.run(trial.programs / "jupyter-execute", "--inplace", *names)
    for copy in copies:
        notebook = json.loads(copy.read_bytes())
        outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", ())]
        need(any("data" in output for output in outputs), f"{copy.name} shows nothing")
        need("Traceback" not in json.dumps(notebook), f"{copy.name} shows a traceback")
        shown, words = str([outputs, notebook["metadata"].get("widgets")]), NOTEBOOKS[copy.stem]
        need(words in shown, f'{copy.name} does not show "{words}"')


def server(trial: Trial) -> None:
    trial.decklog("new", "hx84", "--name", "served")
    command = [str(trial.programs / "decklog"), "serve", "--port", "0"]
    with subprocess.Popen(command, env=trial.environment, stdout=subprocess.PIPE) as serving:
        try:
            assert serving.stdout
            address = serving.stdout.readline().rpartition(b" at ")[2].strip().decode()
            need(address.startswith("http://127.0.0.1:"), "The server did not start")
            token = trial.decklog("invite", "served", "allies")["token"]
            (campaign,) = _ask(f"{address}/v1/campaigns", token)
            order = {"order": {"kind": "sail"}, "key": "first"}
            _ask(f"{address}/v1/campaigns/{campaign['key']}/orders", token, order)
            serving.terminate()
            # Windows has no SIGTERM, and so gives the server no chance to exit by itself.
            need(serving.wait(PATIENCE) == 0 or os.name == "nt", "The server did not stop cleanly")
        finally:
            serving.kill()
    given = [line for line in trial.decklog("log", "served") if line["kind"] == "order.given"]
    need(given and given[0]["event"]["order"]["kind"] == "sail", "The order was not stored")


def pages(trial: Trial) -> None:
    """`decklog app` serves the demo, with its own script and Leaflet's."""
    command = [str(trial.programs / "decklog"), "app", "demo", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, env=trial.environment, stdout=subprocess.PIPE) as serving:
        try:
            assert serving.stdout
            link = serving.stdout.readline().rpartition(b" at ")[2].strip().decode()
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            for address, words in {
                link: b"Convoy HX 84",
                urljoin(link, "static/console.js"): b"class Board",
                urljoin(link, "static/leaflet.js"): b"Leaflet",
            }.items():
                with browser.open(address, timeout=PATIENCE) as response:
                    need(words in response.read(), f"{address} lacks {words!r}")
        finally:
            serving.kill()


def _ask(url: str, token: str, body: object = None) -> Any:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    request = Request(url, json.dumps(body).encode() if body else None, headers)
    with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
        return json.load(response)


def outside_system(trial: Trial) -> None:
    example = trial.source / "examples" / "blockade"
    trial.install(example)
    trial.decklog("new", example / "moonless.toml", "--name", "night")
    forecast = trial.decklog("forecast", "night", "--runs", "60", "--seed", "1", "--workers", "2")
    need(set(forecast["outcomes"]) == {"runner", "cruiser"}, f"The forecast is {forecast}")
    need(trial.decklog("play", "night", "--as", "umpire")["finished"], "The night did not end")
    need(trial.decklog("verify", "night")["ok"], "The night fails its audit")
    trial.decklog("report", "night", "-o", "night.html")
    page = (trial.home / "night.html").read_text("utf-8")
    need("Petrel steers" in page and "<svg" in page, "The night's report has no story or no map")


STEPS: tuple[Callable[[Trial], None], ...] = (
    demo,
    pdf_report,
    notebooks,
    server,
    pages,
    outside_system,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requirement", nargs="?", help="A path or a URL, such as git+file:///...")
    parser.add_argument("--python", default=sys.executable, help="A version, or an interpreter")
    arguments = parser.parse_args()
    requirement: str | Path | None = arguments.requirement
    if isinstance(requirement, str) and "://" not in requirement:
        requirement = Path(requirement).resolve()
        if not requirement.exists():
            parser.error("give a path or a URL: on a registry, the name may be a stranger's")

    start = time.monotonic()

    def passed(step: str) -> None:
        print(f"{time.monotonic() - start:4.0f} s  {step}", flush=True)

    with TemporaryDirectory(prefix="decklog-release-") as folder:
        trial = Trial(Path(folder).resolve())
        trial.run("uv", "venv", "--python", arguments.python, trial.venv)
        trial.install(requirement or trial.build())
        trial.borrow_bytecode()
        passed(f"installed on {trial.run(trial.programs / 'python', '--version').strip()}")
        for step in STEPS:
            step(trial)
            passed(step.__name__.replace("_", " "))


if __name__ == "__main__":
    try:
        main()
    except Failed as failure:
        sys.exit(str(failure))
