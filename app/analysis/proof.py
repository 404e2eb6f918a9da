"""Where a die or card came from, worked through so that anyone can repeat each step."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from decklog.analysis.doubts import Doubts
from decklog.analysis.rolls import backwards
from decklog.domain.chance.cards import card_name
from decklog.domain.frozen import Frozen
from decklog.domain.log import events, shares
from decklog.domain.log.entries import FIRST_LINK, Entry, heading, next_link, read_event
from decklog.domain.log.shares import is_signed
from decklog.domain.narration.corrections import party
from decklog.domain.narration.throws import CHANCES
from decklog.domain.narration.witnesses import claim_of
from decklog.domain.play.transcript import as_recorded
from decklog.projections.logbook import Logbook

_DICE_SHOWN = 12
_BEFORE_THE_ORDER = "before the order was given,"
_REBUILT = (
    "That the log was not rebuilt afterwards. A receipt that you kept, from this entry or "
    "later, rules that out."
)


class ProofStep(Frozen):
    """A claim, the working behind it, and whether that came out."""

    claim: str
    working: tuple[str, ...]
    holds: bool


def steps(
    log: Logbook, seat: str, entry: Entry, chance: events.Chance, left: Sequence[str]
) -> Iterator[ProofStep]:
    if chance.source == "fair":
        yield from (_commitment(log, seat, entry, share) for share in chance.shares)
        yield from _signatures(log, seat, entry, chance)
        yield _derivation(chance, left)
    else:
        yield _typing(log, seat, entry, chance)


def link(log: Logbook, seat: str, entry: Entry) -> ProofStep:
    before = next((earlier.link for earlier in backwards(log, seat, entry.n)), FIRST_LINK)
    digest = entry.fingerprint()
    worked = next_link(before, digest, entry.lane)
    return ProofStep(
        f"Entry {entry.n} is chained to the one before it.",
        (
            f"digest = SHA-256(salt + event) = {digest.hex()}",
            f"link before = {before}",
            f'SHA-256(link before + digest + "{entry.lane}") = {worked}',
        ),
        worked == entry.link,
    )


def _earlier(
    log: Logbook, seat: str, entry: Entry, *kinds: str
) -> Iterator[tuple[Entry, events.Event]]:
    """Earlier entries of these kinds, latest first. Apart from joins, they are in its own lane."""
    for earlier in backwards(log, seat, entry.n):
        kind = heading(earlier).kind
        if kind in kinds and (earlier.lane == entry.lane or kind == "keeper.joined"):
            yield earlier, read_event(earlier)


def _commitment(log: Logbook, seat: str, entry: Entry, share: events.Share) -> ProofStep:
    promise, made = "", 0
    for earlier, event in _earlier(log, seat, entry, "keeper.joined", *CHANCES):
        if isinstance(event, events.KeeperJoined) and event.keeper == share.keeper:
            promise = event.commitments.get(entry.lane, "")
        elif isinstance(event, events.Chance):
            promise = next(
                (s.next or s.share for s in event.shares if s.keeper == share.keeper), ""
            )
        if promise:
            made = earlier.n
            break
    hashed = shares.commitment_to(bytes.fromhex(share.share))
    keeper = "the host" if share.keeper == shares.HOST else f"the witness {share.keeper}"
    return ProofStep(
        f"The share from {keeper} was fixed beforehand, by entry {made}.",
        (f"share = {share.share}", f"SHA-256(share) = {hashed}", f"in entry {made} = {promise}"),
        hashed == promise,
    )


def _signatures(
    log: Logbook, seat: str, entry: Entry, chance: events.Chance
) -> Iterator[ProofStep]:
    for share in (share for share in chance.shares if share.keeper != shares.HOST):
        request = next((e for e, _ in _earlier(log, seat, entry, "chance.requested")), entry)
        witness = log.view(seat, entry.n).witnesses.get(share.keeper)
        key = witness.key if witness else ""
        yield ProofStep(
            f"{share.keeper} gave up that share only for the request at entry {request.n}.",
            (
                f"key = {key}",
                f"the request's link = {request.link}",
                f"signature = {share.signature}",
            ),
            is_signed(key, shares.witnessed_message(request.link, share), share.signature),
        )


def _derivation(chance: events.Chance, left: Sequence[str]) -> ProofStep:
    seed = shares.seed_of(chance.shares)
    working = [f'seed = SHA-256("decklog/seed" + the shares) = {seed.hex()}']
    if isinstance(chance, events.CardDrawn):
        place = shares.value_of(seed, 0, len(left))
        working.append(f"HMAC-SHA-256(seed, 0) mod {len(left)} cards left = {place}, from 0")
        working.append(f"that card is the {card_name(left[place])}")
        given, holds = "this card, and no other", left[place] == chance.card
    else:
        faces = shares.fair_faces(chance.shares, len(chance.faces), chance.sides)
        working += (
            f"HMAC-SHA-256(seed, {k}) mod {chance.sides} = {face - 1}, so die {k + 1} shows {face}"
            for k, face in enumerate(faces[:_DICE_SHOWN])
        )
        if faces[_DICE_SHOWN:]:
            working.append("and so on for the rest")
        if chance.labels:
            working.append(f"from face 1, the die reads {', '.join(map(str, chance.labels))}")
        given, holds = "these faces, and no others", faces == chance.faces
    return ProofStep(f"The shares give {given}.", tuple(working), holds)


def _typing(log: Logbook, seat: str, entry: Entry, chance: events.Chance) -> ProofStep:
    shown = as_recorded(chance)
    for earlier, answer in _earlier(log, seat, entry, "answer.given"):
        assert isinstance(answer, events.AnswerGiven)
        how = f"typed in by {party(answer.by)}"
        if answer.repeats:
            how = f"carried over from entry {answer.repeats}"
        working = (f"typed = {answer.value}", f"recorded = {shown}")
        if answer.shown:
            working = (f"{answer.shown} is recorded by number, as {answer.value}", *working[1:])
        return ProofStep(f"It was {how}, at entry {earlier.n}.", working, answer.value == shown)
    return ProofStep("It was typed in.", ("no answer comes before it",), holds=False)


class Strength(NamedTuple):
    """What the steps establish, what they do not, and anything to put a reader on guard."""

    proved: tuple[str, ...]
    not_proved: tuple[str, ...]
    warnings: tuple[str, ...] = ()


def strength(log: Logbook, seat: str, n: int, chance: events.Chance) -> Strength:
    if chance.source == "table":
        typed = "The host recorded this as typed."
        return Strength((typed,), ("That the die or card really showed it.", _REBUILT))
    since_the_order = log.entries_for(seat, chance.cause or n, n)
    changes = [e.n for e in since_the_order if heading(e).kind.startswith("keeper.")]
    fixed = f"when the keepers changed, at entry {changes[-1]}," if changes else _BEFORE_THE_ORDER
    proved = (f"This result was fixed {fixed} and was not changed after it.",)
    if log.view(seat, 1).seed is not None:
        luck = "Anything about luck: anyone can foresee a practice campaign's dice."
        return Strength(proved, (luck,))
    is_witnessed = len(chance.shares) > 1
    in_doubt = is_witnessed or changes or log.view(seat, n).rewound
    reason, doubt_from = Doubts(log, seat, log.stored_head()).about(n) if in_doubt else ("", 0)
    if reason:
        warning = f"This may be a second throw, made after someone saw the first: {reason}."
        return Strength((), ("That no one foresaw it, or chose it over another.",), (warning,))
    if not is_witnessed:
        ahead = "That whoever keeps the store did not look ahead at the dice."
        return Strength(proved, (f"{ahead} A witness rules that out.", _REBUILT))
    could, doubts = "foresee or steer", ["That the host did not read sealed lanes.", _REBUILT]
    if 0 < doubt_from < n:
        could = "foresee"
        doubts.insert(0, "That it does not stand in for an earlier throw that was lost or undone.")
    for name, witness in sorted(log.view(seat, n).witnesses.items()):
        if witness.runs_in:
            doubts.append(
                f"What {name} really was. It {claim_of(witness.runs_in)}, as the host recorded it."
            )
        if witness.runs_in == "page":
            doubts.append(f"That the host sent {name} an honest script, and so did not control it.")
    claim = f"No one could {could} it, unless every keeper colluded."
    return Strength((*proved, claim), tuple(doubts))
