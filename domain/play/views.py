"""Every seat's view of one campaign, kept in step."""

from collections.abc import Callable
from functools import partial

from decklog.domain.campaign import CampaignState, folds
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import Event
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE

ViewAt = Callable[[str, int], CampaignState]
"""A seat's view at an earlier entry."""


class Views:
    """Seats that know the same things share one view, so an open game is folded only once."""

    def __init__(self, views: dict[str, CampaignState]) -> None:
        self._views = views

    @classmethod
    def load(
        cls, whole: CampaignState, view_of: Callable[[str], CampaignState] | None = None
    ) -> "Views":
        """Builds every seat's view. It calls `view_of` only if their views can differ."""
        seats = (PLAYER, *whole.sides)
        if whole.secret_lanes and view_of:
            return cls({UMPIRE: whole} | {seat: view_of(seat) for seat in seats})
        return cls(dict.fromkeys((UMPIRE, *seats), whole))

    @property
    def whole(self) -> CampaignState:
        """The umpire's view, which is the one that the rules run on."""
        return self._views[UMPIRE]

    def seats(self) -> tuple[str, ...]:
        return tuple(self._views)

    def __getitem__(self, seat: str) -> CampaignState:
        return self._views[seat]

    def after(self, entry: Entry, event: Event | None, view_at: ViewAt) -> "Views":
        if entry.lane == OPEN and not self.whole.secret_lanes:
            shared = self.whole.apply(entry, event, partial(view_at, UMPIRE))
            return Views(dict.fromkeys(self._views, shared))
        folded: dict[tuple[int, bool], CampaignState] = {}
        views = {}
        for seat, view in self._views.items():
            known = folds(seat, entry)
            if (id(view), known) not in folded:
                folded[id(view), known] = view.apply(
                    entry, event if known else None, partial(view_at, seat)
                )
            views[seat] = folded[id(view), known]
        return Views(views)
