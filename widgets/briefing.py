"""Where were we? The state of play, its running clocks, the dice and the audit."""

from collections.abc import Sequence

import ipywidgets as w

from decklog.api.campaign import Campaign
from decklog.domain.words import listed, side_title
from decklog.render.text import escaped
from decklog.widgets.controls import button, fold, menu, paragraphs
from decklog.widgets.cursor import Cursor, Part
from decklog.widgets.proof import Proof
from decklog.widgets.surface import Surface, Values

_MOST_CLOCKS = 6


class Briefing(Part):
    def __init__(self, source: Cursor | Campaign) -> None:
        super().__init__(source)
        self._surface, self._proof = Surface(self.cursor.handler(self._act)), Proof(self.cursor)
        self._show(w.VBox([self._surface, self._proof.widget]))

    def draw(self) -> None:
        cursor, moment, about = self.cursor, self.cursor.moment, self.cursor.campaign.about
        views = {side or "": f"As {side_title(side or 'onlooker')}" for side in cursor.viewpoints()}
        viewpoint = menu("viewpoint", "", views, cursor.campaign.side or "", act="look")
        awaited = [moment.waiting.side] if moment.waiting else moment.to_move
        move = f"{listed(map(side_title, awaited), 'or')} to act. " * bool(awaited and about.sides)
        name = cursor.campaign.name
        title = f' <small class="faint">{escaped(about.title)}</small>' * (about.title != name)
        badge = "badge wary" if moment._typed_in else "badge"
        self._surface.html = (
            f'<form class="row masthead"><h3>{escaped(name)}{title}</h3>'
            f'<span class="{badge}">{escaped(moment._whose_dice)}</span>'
            f"{self._audit()}{button('proof', 'Proof for a friend')}{viewpoint}</form>"
            f'<div class="briefing"><p><b>{escaped(move)}</b>{escaped(moment.situation)} '
            f'<span class="faint">{escaped(" ".join(moment.score.lines))}</span></p>'
            f"{paragraphs(moment._dice_notice, kind='clocks')}{_clocks(moment.clocks)}</div>"
        )

    def _audit(self) -> str:
        audit = self.cursor.index.audit
        if audit is None:
            return '<span class="badge">being audited</span>'
        text, tone = f"audited to entry {audit.entries:,}", "good"
        if not audit.ok:
            text, tone = f"FAILS its audit at entry {audit.problems[0].n}", "bad"
        elif audit.cancelled or audit.second_throws:
            text, tone = f"{text}, but a throw may have been made twice", "wary"
        elif self.cursor.moment._typed_in:
            tone = "wary"
        return button("audit", text, kind=f"badge {tone}")

    def _act(self, act: str, values: Values) -> None:
        if act == "look":
            self.cursor.look_as(values["viewpoint"] or None)
        else:
            self._proof.open()


def _clocks(clocks: Sequence[str]) -> str:
    first, rest = clocks[:_MOST_CLOCKS], clocks[_MOST_CLOCKS:]
    more = fold(f"{len(rest)} more", paragraphs(" ".join(rest)))
    return paragraphs(" ".join(first), kind="clocks") + more * bool(rest)
