"""What the parts of a console share: a campaign, a seat, and the entry that is on show."""

from decklog.console.address import Address
from decklog.console.workspace import Workspace
from decklog.session.repository import LocalRepository
from decklog.session.session import CampaignLike, session_of
from decklog.widgets.maps import BoardMap
from decklog.widgets.surface import Surface


class Cursor:
    """The entry on show. While that is the latest it follows the log, whoever writes to it."""

    def __init__(self, campaign: CampaignLike, n: int | None = None) -> None:
        session = session_of(campaign)
        self.workspace = Workspace(LocalRepository.of(session.log.home(), session.log.systems))
        self._own = self.address = self.workspace.adopt(session)
        self._surfaces: list[Surface] = []
        if n:
            self.n = session.log.entry_number(n)

    @property
    def n(self) -> int:
        """The entry on show. Setting it moves every part."""
        with self.workspace.handle(self._here) as handle:
            return self._here.number("n") or handle.backend.log.head()

    @n.setter
    def n(self, n: int) -> None:
        with self.workspace.handle(self._here) as handle:
            is_past = n < handle.backend.log.head()
        self._go(self._here.to("replay", n=max(n, 1)) if is_past else self._here.to(""))

    @property
    def _here(self) -> Address:
        """The campaign on show, which may be a branch. On the start page it is the first one."""
        return self.address if self.address["campaign"] else self._own

    def surface(self, panel: str, *, with_map: bool = False) -> Surface:
        """A new surface that moves with the others."""
        surface = Surface(self.workspace, self.address, panel, BoardMap() if with_map else None)
        surface.observe(lambda change: self._go(Address.parse(change["new"])), "address")
        self._surfaces.append(surface)
        return surface

    def close(self) -> None:
        while self._surfaces:
            self._surfaces.pop().close()

    def _go(self, address: Address) -> None:
        self.address = address
        for surface in self._surfaces:
            if Address.parse(surface.address) != address:
                surface.address = str(address)
