"""Commands that keep a whole store: backing it up, and restoring it."""

from pathlib import Path
from typing import Annotated

from click import Context

from decklog.cli.declaring import Argument, Commands
from decklog.cli.options import Json, store_of
from decklog.cli.printing import print_json, say
from decklog.domain.words import counted, listed

commands = Commands()

File = Annotated[Path, Argument(metavar="FILE", help="The backup.")]


@commands.command()
def backup(context: Context, file: File, as_json: Json = False) -> None:
    """Write every campaign and seat, and the key, to one file. A server may go on running."""
    store = store_of(context)
    path, campaigns = store.backup(file), len(store.campaigns())
    if as_json:
        print_json({"path": str(path), "campaigns": campaigns})
    else:
        say(f"{path} holds {counted(campaigns, 'campaign')}, and has been checked.")
        say("Keep it to yourself: whoever reads it can see every secret and foresee the dice.")


@commands.command()
def restore(context: Context, file: File, as_json: Json = False) -> None:
    """Put the store back as it was in a backup. What is there now is kept."""
    restored = store_of(context).restore(file)
    if as_json:
        print_json(
            restored._asdict() | {"set_aside": restored.set_aside and str(restored.set_aside)}
        )
        return
    say(f"Restored {counted(len(restored.campaigns), 'campaign')}, as at {restored.made}.")
    if restored.set_aside:
        say(f"What was there is kept as {restored.set_aside}.")
    if restored.fresh_dice:
        names = listed(f'"{name}"' for name in restored.fresh_dice)
        say(f"The dice start afresh in {names}, whose players may have seen later rolls.")
        say("A token revoked since the backup works again. Look through: decklog seats NAME")
