"""Whether the dice can be trusted: the luck report, the audit, and proof to send to a friend."""

from importlib import resources

from markupsafe import Markup

from decklog.analysis.luck_tests import luck_of
from decklog.audit.comparison import compare as compare_logs
from decklog.console.messages import Download
from decklog.console.posting import is_kept_elsewhere
from decklog.console.proof import checker
from decklog.console.screens.controls import Control
from decklog.console.visit import Visit, act, download, panel
from decklog.domain.errors import Refused
from decklog.domain.words import counted
from decklog.importers.exports import read_export
from decklog.service import commands
from decklog.service.keepers import open_request
from decklog.session import order_files
from decklog.session.moment import dice_notice, whose_dice

_QUICK_TO_AUDIT = 1_000
"""A longer log is audited again only when that is asked for, and not at every new entry."""
_CLAIMS = {
    "command": "says that they witness with Decklog’s own command",
    "page": "says that they witness in the game’s web page, whose script comes from the host",
    "file": "says that they witness with a saved copy of the checker",
    "": "did not say how they witness",
}
_UNKNOWN_CLAIM = "says that they witness in a way that this release does not know"


def luck_page(visit: Visit) -> Markup:
    return visit.render("luck", report=None)


@panel
def luck(visit: Visit) -> Markup:
    report = luck_of(visit.session.log, visit.session.seat).document()
    return visit.render("luck", report=report.but(title=""))


@act
def save_luck(visit: Visit) -> Download:
    session = visit.session
    return download(f"{session.name} luck.html", luck_of(session.log, session.seat).save)


def proof_page(visit: Visit) -> Markup:
    session, now = visit.session, visit.session.view(visit.head)
    token = session.backend.seat
    if visit.head > _QUICK_TO_AUDIT and not visit.address["audited"]:
        visit.address = visit.address.but(audited=visit.head)
    is_host = visit.may_umpire
    return visit.render(
        "proof",
        audited=visit.address.number("audited") or visit.head,
        dice=whose_dice(now),
        notice=dice_notice(now),
        has_secrets=bool(session.side and now.secret_lanes and not now.finished),
        witnesses={w: is_host or w == session.backend.player for w in sorted(now.witnesses)},
        claims={w: _CLAIMS.get(each.runs_in, _UNKNOWN_CLAIM) for w, each in now.witnesses.items()},
        may_take_over=is_host and now.seed is None,
        is_imported=not token and is_kept_elsewhere(session.log),
        senders={s: visit.title_of(s) for s in now.sides if s != session.seat and not token},
    )


def ways_on(visit: Visit) -> tuple[str, list[Control]]:
    """While the dice wait for witnesses: who can end the wait, or else the buttons that do."""
    now = visit.session.view(visit.head)
    if not (now.waiting and now.waiting.kind == "witness"):
        return "", []
    if visit.session.backend.player in now.witnesses and not visit.may_umpire:
        return "If you witnessed in another browser, open that one, or ask your host to go on.", []
    if not visit.may_umpire:
        return "The host or the umpire can go on without a witness who has gone.", []
    request = open_request(visit.session.log, now)
    answered = request.signers if request else ()
    awaited = now.waiting.afresh or [w for w in sorted(now.witnesses) if w not in answered]
    return "", [_going_on_without(name) for name in awaited]


def _going_on_without(name: str) -> Control:
    warning = (
        f"Go on without {name}? They will be dismissed as a witness, and every audit will list it."
    )
    return Control(
        f"Go on without {name}", None, "proof.dismiss", {"witness": name}, warning=warning
    )


@panel
def audit(visit: Visit) -> Markup:
    return visit.render("audit", audit=visit.session.verify())


@act
def receipt(visit: Visit) -> None:
    visit.dialog = visit.render("receipt", receipt=str(visit.session.backend.receipt()))


@act
def check_receipt(visit: Visit) -> None:
    found = visit.session.verify(str(visit.values["receipt"]).strip())
    visit.dialog = visit.render("verdict", name="The log, held to that receipt", audit=found)


@act
def export(visit: Visit) -> Download:
    session = visit.session
    reader = session if visit.values["unsealed"] else session.seen_by(None)
    return download(f"{session.name}.jsonl", reader.export)


@act
def export_for(visit: Visit) -> Download:
    """An opponent's own export, which the host can save without taking their seat."""
    theirs = visit.workspace.seated(visit.session.backend, str(visit.values["sender"]))
    return download(f"{theirs.name} for {theirs.seat}.jsonl", theirs.export)


@act
def verifier(visit: Visit) -> Download:
    source = resources.files("decklog.audit").joinpath("verifier.py")
    return Download(source.name, source.read_bytes())


@act
def save_checker(visit: Visit) -> Download:
    return Download("Decklog checker.html", checker())


@act
def compare(visit: Visit) -> None:
    theirs = visit.chosen("export", "your friend's export")
    found = compare_logs(visit.session.entries(), read_export(theirs.path))
    visit.dialog = Markup("<h2>This log first, and {} second</h2><p>{}</p>").format(
        theirs.name, str(found)
    )


@act
def receive(visit: Visit) -> None:
    if visit.session.backend.seat:
        raise Refused("A file of orders is received on the computer that keeps the campaign.")
    file, before = visit.chosen("orders", "the file of orders"), visit.head
    written = order_files.receive(visit.session, file.path, str(visit.values["sender"]))
    if written.head <= before:
        visit.say("Those orders had been carried out already.")
    else:
        added = counted(written.head - before, "entry", "entries")
        visit.say(f"The orders have been carried out, in {added}. Now send back an export.")


@act
def take_over(visit: Visit) -> None:
    visit.submit(commands.TakeOver())
    visit.say("The campaign is now kept here, with fresh dice.")


@act
def dismiss(visit: Visit) -> None:
    visit.submit(commands.RemoveWitness(str(visit.values["witness"])))


@act
def reindex(visit: Visit) -> None:
    if not visit.workspace.is_host:
        raise Refused("Only the host may rebuild the indexes.")
    visit.session.reindex()
    visit.say("The indexes have been made again.")
