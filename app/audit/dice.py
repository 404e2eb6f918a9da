"""The second check: each fair die and card follows from its shares, and each typed one from an
answer. It needs to know nothing about the game."""

from array import array
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from decklog.audit.findings import Fault, Findings
from decklog.audit.keepers import Keepers
from decklog.audit.stretch import Stretch
from decklog.domain.chance.cards import PACK, cards_left
from decklog.domain.errors import BadInput
from decklog.domain.log import events
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import CardDrawn, Chance, ChanceRequested, DiceRolled
from decklog.domain.log.lanes import OPEN
from decklog.domain.log.shares import HOST, fair_card, fair_faces
from decklog.domain.narration.witnesses import claim_of
from decklog.domain.play.transcript import as_recorded, read_answer
from decklog.domain.words import counted, listed


@dataclass
class _Lane:
    blind: bool = False
    cards_out: tuple[str, ...] = ()
    answer: str | None = None
    request: tuple[Entry, ChanceRequested] | None = None


class _Witness(NamedTuple):
    name: str
    key: str
    runs_in: str


class DiceCheck:
    def __init__(self, findings: Findings, started: events.CampaignStarted) -> None:
        self.keepers = Keepers(started.lanes, started.seed)
        self._findings = findings
        self._lanes: defaultdict[str, _Lane] = defaultdict(_Lane)
        self._witnessed: defaultdict[_Witness, array[int]] = defaultdict(lambda: array("q"))

    def skip_to(self, stretch: Stretch) -> None:
        """Takes on trust the pack and the commitments in each lane that is read in the stretch."""
        for lane in {OPEN, *(entry.lane for entry in stretch if not entry.is_sealed)}:
            before = stretch.lane_before(lane)
            self._lanes[lane] = _Lane(lane in before.sealed_lanes, before.cards_out.get(lane, ()))
            self.keepers.take_on_trust(lane, stretch.keepers(lane))

    def check(self, entry: Entry, event: events.Event | None) -> None:
        lane = self._lanes[entry.lane]
        if event is None:
            lane.blind |= entry.is_sealed
            return
        try:
            match event:
                case DiceRolled() | CardDrawn():
                    self._check_chance(entry, event, lane)
                case events.KeeperJoined() | events.KeeperLeft():
                    self._change_keepers(entry, event)
                case events.CampaignRewound():
                    self._rewind()
                case events.AnswerGiven():
                    lane.answer = event.value
                case ChanceRequested():
                    earlier, lane.request = lane.request, (entry, event)
                    if earlier:
                        raise Fault(f"The request at entry {earlier[0].n} has not been answered.")
        except Fault as fault:
            self._findings.fail(entry.n, fault)

    def finish(self) -> None:
        for (name, key, runs_in), ns in self._witnessed.items():
            chances = counted(len(ns), "throw or card", "throws and cards")
            self._findings.remarks.append(
                f"{name} (key {key[:16]}…) witnessed {chances}, "
                f"from entry {ns[0]} to entry {ns[-1]}. It {claim_of(runs_in)}."
            )

    def doubts_of_witnesses(self) -> list[str]:
        """What is not proved of the witnesses who have had a share in a throw."""
        doubts = []
        if any(witness.runs_in for witness in self._witnessed):
            doubts.append(
                "which kind each witness was: that is its own claim, as the host recorded it."
            )
        if in_pages := sorted({each.name for each in self._witnessed if each.runs_in == "page"}):
            doubts.append(
                f"that the host sent an honest script to {listed(in_pages)}. "
                "A witness in the host's page cannot protect against that host."
            )
        return doubts

    def _change_keepers(self, entry: Entry, event: events.KeeperJoined | events.KeeperLeft) -> None:
        if entry.lane != OPEN:
            raise Fault("Keepers join and leave in the open lane.")
        for lane in self._lanes.values():
            lane.request = None
        if isinstance(event, events.KeeperLeft):
            why = ", since the campaign had ended" if event.ended else ""
            self._findings.remarks.append(
                f"The keeper {event.keeper} left at entry {entry.n}{why}."
            )
            self.keepers.leave(event.keeper)
            return
        if event.keeper in self.keepers or (event.keeper == HOST and self.keepers.host_keys):
            self._findings.remarks.append(
                f"The keeper {event.keeper} joined again at entry {entry.n}, with fresh dice."
            )
        self.keepers.join(event)

    def _rewind(self) -> None:
        for lane in self._lanes.values():
            lane.cards_out, lane.answer = (), None
            if lane.request:
                raise Fault(f"The request at entry {lane.request[0].n} has not been answered.")

    def _check_chance(self, entry: Entry, chance: Chance, lane: _Lane) -> None:
        answer, request, out = lane.answer, lane.request, lane.cards_out
        lane.answer = lane.request = None
        if isinstance(chance, CardDrawn):
            out = () if chance.shuffled else out
            lane.cards_out = (*out, chance.card)
        self._findings.count[chance.source] += 1
        if chance.source == "fair":
            link = request[0].link if request else ""
            self.keepers.spend(chance.shares, entry.lane, link, blind=lane.blind)
            for name, witness in self.keepers.witnesses().items():
                self._witnessed[_Witness(name, witness.key, witness.runs_in)].append(entry.n)
        if request or (chance.source == "fair" and self.keepers.witnesses()):
            _check_request(request[1] if request else None, chance)
        if isinstance(chance, DiceRolled) and not chance.faces:
            self._findings.empty_throws.add(entry.n)
        _check_possible(chance, out, blind=lane.blind)
        if chance.source == "table":
            _check_typed(chance, answer)
        elif not (lane.blind and isinstance(chance, CardDrawn) and not chance.shuffled):
            _check_fair(chance, out)


def _check_request(request: ChanceRequested | None, chance: Chance) -> None:
    if isinstance(chance, DiceRolled):
        wanted = ChanceRequested(chance.rule, chance.purpose, chance.sides, len(chance.faces))
    else:
        wanted = ChanceRequested(chance.rule, chance.purpose, shuffled=chance.shuffled)
    if request is None or request.but(time="", cause=0) != wanted or chance.source != "fair":
        raise Fault("It is not the fair throw or card that the witnesses were asked for.")


def _check_possible(chance: Chance, out: tuple[str, ...], *, blind: bool) -> None:
    if isinstance(chance, DiceRolled):
        if not all(1 <= face <= chance.sides for face in chance.faces):
            raise Fault(f"A d{chance.sides} cannot show {_shown(chance)}.")
        if len(chance.labels) not in (0, chance.sides):
            raise Fault(f"A d{chance.sides} cannot have {counted(len(chance.labels), 'label')}.")
    elif chance.card not in PACK:
        raise Fault(f'"{chance.card[:20]}" is not a card.')
    elif chance.card in out:
        raise Fault(f"{chance.card} was already out of the pack.")
    elif not (out or chance.shuffled or blind):
        raise Fault(
            "A lane's first card, and the first after a rewind, must come from a shuffled pack."
        )


def _check_typed(chance: Chance, answer: str | None) -> None:
    if chance.shares:
        raise Fault("It was typed in, and so cannot have shares.")
    if answer is None:
        raise Fault("It is marked as typed in, but no answer comes before it.")
    try:
        numbered = chance.but(labels=(), deck="") if isinstance(chance, DiceRolled) else chance
        agrees = read_answer(answer, numbered) == as_recorded(chance)
    except BadInput:
        agrees = False
    if not agrees:
        raise Fault(f"It shows {_shown(chance)}, but the answer typed in was {answer[:40]}.")


def _check_fair(chance: Chance, out: tuple[str, ...]) -> None:
    if isinstance(chance, DiceRolled):
        due: Chance = chance.but(faces=fair_faces(chance.shares, len(chance.faces), chance.sides))
    else:
        due = chance.but(card=fair_card(chance.shares, cards_left(out)))
    if due != chance:
        raise Fault(f"It shows {_shown(chance)}, but its shares give {_shown(due)}.")


def _shown(chance: Chance) -> str:
    return chance.card if isinstance(chance, CardDrawn) else " ".join(map(str, chance.faces[:20]))
