"""One moment of a campaign, as each side knew it and as it was."""

import ipywidgets as w

from decklog.domain.log.lanes import UMPIRE
from decklog.session.session import CampaignLike, session_of
from decklog.story.reading import teller_of
from decklog.widgets.boxes import Words, abreast, stacked
from decklog.widgets.maps import StillMap
from decklog.widgets.surface import Displayable

_TWO_ABREAST = 4
"""Any more maps than this are set three to a row."""


class Sides(Displayable):
    """A map for each view. Before the end, a seat other than the umpire's sees only its own."""

    def __init__(self, campaign: CampaignLike, n: int | None = None) -> None:
        own = session_of(campaign)
        game = own.view().game

        def title(side: str | None) -> str:
            if side not in own.about.sides:
                return f"As the {side or 'onlookers'} knew it"
            return f"As {teller_of(game.system).side_name(game.state, side)} knew it"

        self._seats = {title(own.side): own}
        if own.view().finished or own.side == UMPIRE:
            self._seats = {title(side): own.seen_by(side) for side in own.about.sides}
            self._seats["As it was"] = own.seen_by(UMPIRE)
        height, flex = (330, "1 1 45%") if len(self._seats) <= _TWO_ABREAST else (260, "1 1 30%")
        self._maps = {heading: StillMap(height=height) for heading in self._seats}
        self._words = Words(flex="1 1 45%", min_width="0")
        self._slider = w.IntSlider(
            own.at(n).n, 1, own.head, description="Entry", layout={"width": "auto"}
        )
        self._slider.observe(lambda _: self._draw(), "value")
        panes = []
        for words, board in self._maps.items():
            heading = Words(words, tag="h3")
            panes.append(stacked(heading, board.widget, flex=flex, margin="0 4px"))
        self.widget = stacked(self._slider, abreast(*panes, self._words))
        self._draw()

    def _draw(self) -> None:
        n = self._slider.value
        for title, seat in self._seats.items():
            self._maps[title].show(seat.at(n).scene)
        fullest = list(self._seats.values())[-1]
        moment, lines = fullest.at(n), fullest.lines(max(1, n - 5), n)
        told = (f"{line.n}. {line.text}" for line in lines)
        words = [moment.date, moment.situation, *told, moment.scene.key]
        if len(self._seats) == 1:
            words.append("The other views are shown once the campaign has ended.")
        self._words.say(*words)
