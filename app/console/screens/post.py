"""The file of orders that a player of an imported copy sends to its host."""

from markupsafe import Markup

from decklog.console.messages import Download
from decklog.console.posting import Posting, is_kept_elsewhere
from decklog.console.visit import Visit, act, download, panel
from decklog.domain.errors import Refused
from decklog.domain.play.orders import order_in_words
from decklog.service import commands


@panel
def notice(visit: Visit) -> Markup:
    backend = visit.session.backend
    if not (isinstance(backend, Posting) and is_kept_elsewhere(backend.log)) or visit.view.finished:
        return Markup()
    listed = [_in_words(visit, each) for each in backend.waiting(visit.session.seat)]
    return visit.render("post_notice", waiting=listed)


@act
def save(visit: Visit) -> Download:
    contents, session = _posting(visit).path.read_bytes(), visit.session
    visit.say("Send that to your host, and import the export that they send back.")
    name = f"{session.name} {session.seat} {visit.head}.jsonl"
    return download(name, lambda path: path.write_bytes(contents))


@act
def drop_last(visit: Visit) -> None:
    _posting(visit).drop_last()


def _posting(visit: Visit) -> Posting:
    backend = visit.session.backend
    if not (isinstance(backend, Posting) and backend.waiting(visit.session.seat)):
        raise Refused("Your file of orders is empty.")
    return backend


def _in_words(visit: Visit, command: commands.Command) -> str:
    match command:
        case commands.GiveOrder():
            return order_in_words(visit.view.game, command.order)
        case commands.GiveAnswer():
            return "an answer"
        case commands.WriteNote():
            return "a note"
        case commands.Consent():
            return "your consent" if command.agree else "your refusal"
        case commands.RaiseDispute():
            return "a dispute"
    return "another request"
