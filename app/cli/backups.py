"""Commands that back up, restore, copy or salvage a whole store."""

from collections.abc import Iterable
from pathlib import Path

from click import argument, option

from decklog.api.recovery import UNSEEN
from decklog.cli.options import command, open_store
from decklog.cli.printing import print_result, progress_bar, remark, tabulated
from decklog.domain.words import counted, listed


@command()
@argument("file", type=Path, help="The backup.")
def backup(file: Path) -> None:
    """Write every campaign and seat, and the key, to one file. A server may go on running."""
    store = open_store()
    path, campaigns = store.backup(file), len(store.campaigns())
    print_result(
        {"path": str(path), "campaigns": campaigns},
        f"{path} holds {counted(campaigns, 'campaign')}, and has been checked.",
        "Keep it to yourself: whoever reads it can see every secret and foresee the dice.",
    )


@command()
@argument("file", type=Path, help="The backup.")
def restore(file: Path) -> None:
    """Put the store back as it was in a backup. What is there now is kept."""
    restored = open_store().restore(file)
    set_aside = str(restored.set_aside) if restored.set_aside else None
    told = f"Restored {counted(len(restored.campaigns), 'campaign')}, as at {restored.made}."
    print_result(restored._asdict() | {"set_aside": set_aside}, told)
    if set_aside:
        remark(f"What was there is kept as {set_aside}.")
    if restored.fresh_dice:
        _warn_of_fresh_dice(restored.fresh_dice)
        remark("A token revoked since the backup works again. Look through: decklog seats NAME")


@command()
@argument("target", help="An empty store: a file, or a postgresql:// URL.")
@option("--salvage", is_flag=True, help="If this store is damaged, copy all that can be read.")
def copy_store(target: str, salvage: bool) -> None:
    """Copy every campaign and seat, and the key, to another store."""
    if salvage:
        _salvage(target)
        return
    copied = len(open_store().copy_to(target))
    told = f"Copied {counted(copied, 'campaign')}. Play in one store only: their dice are alike."
    print_result({"campaigns": copied}, told)


def _salvage(target: str) -> None:
    store = open_store()
    with progress_bar() as progress:
        recovered, fresh_dice, losses = store._salvage_to(target, progress)
    kept = {"campaigns": len(recovered), "recovered": [each._asdict() for each in recovered]}
    told = f"Recovered {counted(len(recovered), 'campaign')}. {store.path} is left as it was."
    print_result(kept | {"fresh_dice": fresh_dice, "losses": losses}, told)
    rows = (
        (c.name, f"{c.kept:,}", f"{c.had:,}" if c.certain else f"{c.had:,} or more")
        for c in recovered
    )
    remark(*tabulated(("Name", "Entries kept", "Of"), rows))
    remark("", *(losses or ["No loss was found."]), UNSEEN)
    if fresh_dice:
        _warn_of_fresh_dice(fresh_dice)
    remark("From now on use only the new store, by naming it in --store or DECKLOG_STORE.")


def _warn_of_fresh_dice(campaigns: Iterable[str]) -> None:
    names = listed(f'"{name}"' for name in campaigns)
    remark(f"The dice start afresh in {names}, whose players may have seen later rolls.")
