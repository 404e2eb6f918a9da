"""Tells one version of the code from another, so that neither reads what the other has cached."""

import inspect
import os
from functools import cache
from hashlib import sha256
from pathlib import Path

from decklog.domain.campaign import CampaignState


@cache
def code_version(system: type, *folders: Path) -> str:
    """Hashes the source of the domain, of a rule set from any package, and of any other folders."""
    own = (Path(inspect.getfile(system)).parent, *folders)
    return _digest([path for folder in own for path in folder.iterdir()], domain_version())


@cache
def domain_version() -> str:
    """Hashes the source of the domain, which every rule set's version depends on."""
    domain = Path(inspect.getfile(CampaignState)).parent
    # Every command does this, and with Path objects it takes three times as long.
    return _digest(
        [f"{folder}{os.sep}{name}" for folder, _, names in os.walk(domain) for name in names]
    )


def _digest(files: list[str | Path], start: str = "") -> str:
    digest = sha256(start.encode())
    for name in sorted(name for name in set(map(str, files)) if name.endswith(".py")):
        with open(name, "rb", buffering=0) as file:  # noqa: PTH123
            digest.update(file.read())
    return digest.hexdigest()[:16]
