"""A bundled scenario, copied out to be edited."""

from contextlib import ExitStack
from pathlib import Path

from decklog.domain.errors import BadInput
from decklog.domain.words import find_name
from decklog.importers.finding import bundled


def copy_out(name: str, folder: Path) -> list[Path]:
    """All of its files or none, and never over another. The scenario's own is the last."""
    known = {each.name: each.path for each in bundled()}
    scenario = known[find_name(name, known, "bundled scenario")]
    others = sorted(p for p in scenario.parent.iterdir() if p.is_file() and p != scenario)
    copies = {folder / source.name: source for source in (*others, scenario)}
    try:
        with ExitStack() as undo:
            for missing in [p for p in (*reversed(folder.parents), folder) if not p.is_dir()]:
                missing.mkdir()
                undo.callback(missing.rmdir)
            for copy, source in copies.items():
                with copy.open("xb") as file:
                    undo.callback(copy.unlink)
                    file.write(source.read_bytes())
            undo.pop_all()
    except FileExistsError as fault:
        why = f"{fault.filename} is already there, so nothing was copied. Name another folder."
        raise BadInput(why) from None
    except OSError as fault:
        raise BadInput(f"Nothing was copied to {folder}: {fault.strerror}.") from None
    return list(copies)
