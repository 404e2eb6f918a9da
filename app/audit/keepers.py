"""Follows each keeper's hash chains through a log."""

from decklog.audit.findings import Fault
from decklog.domain.campaign import KeeperState
from decklog.domain.log.events import KeeperJoined, Share
from decklog.domain.log.shares import (
    CHAIN_LENGTH,
    HOST,
    Keeper,
    commitment_to,
    is_hex,
    is_signed,
    witnessed_message,
)
from decklog.domain.words import listed


class Keepers:
    def __init__(self, lanes: tuple[str, ...], seed: str | None) -> None:
        self.host_keys: set[str] = set()
        self._lanes = lanes
        self._seed = seed
        self._keepers: dict[str, KeeperState] = {}
        self._seen: set[int] = set()

    def __contains__(self, name: str) -> bool:
        return name in self._keepers

    def witnesses(self) -> dict[str, KeeperState]:
        return {name: keeper for name, keeper in self._keepers.items() if name != HOST}

    def take_on_trust(self, lane: str, keepers: dict[str, KeeperState]) -> None:
        """Sets where each keeper's chain has got to in a lane."""
        for name, given in keepers.items():
            known = self._keepers.get(name, KeeperState(given.key, {}))
            commitments = known.commitments | {lane: given.commitments.get(lane, "")}
            spent = known.spent | {lane: given.spent.get(lane, 0)}
            self._keepers[name] = given.but(commitments=commitments, spent=spent)

    def join(self, join: KeeperJoined) -> None:
        self._keepers[join.keeper] = KeeperState(join.key, join.commitments, runs_in=join.runs_in)
        if join.keeper == HOST:
            self.host_keys.add(join.key)
        if set(join.commitments) != set(self._lanes):
            raise Fault("A keeper's commitments must cover every lane.")
        if (
            join.keeper == HOST
            and self._seed is not None
            and not Keeper.for_practice(self._seed).made(join)
        ):
            raise Fault("Its commitments do not come from the practice seed in entry 1.")
        if not is_hex(join.key, 32):
            raise Fault("The keeper's key is not 32 bytes.")
        for commitment in join.commitments.values():
            self._first_use(commitment, "commitment")

    def leave(self, name: str) -> None:
        if self._keepers.pop(name, None) is None:
            raise Fault(f"{name} leaves, but was not a keeper.")

    def spend(self, shares: tuple[Share, ...], lane: str, request: str, *, blind: bool) -> None:
        """Checks one throw's shares, for which the witnesses signed the link `request`.

        A `blind` lane has had sealed entries, so its chains cannot be followed.
        """
        if HOST not in self._keepers:
            raise Fault("It is called fair, but the host has not committed to any dice.")
        if [share.keeper for share in shares] != sorted(self._keepers):
            raise Fault(f"It must have one share from each of {listed(sorted(self._keepers))}.")
        faults = []
        for share in shares:
            try:
                self._spend(share, lane, request, blind=blind)
            except Fault as fault:
                faults.append(fault)
        if faults:
            raise faults[0]

    def _spend(self, share: Share, lane: str, request: str, *, blind: bool) -> None:
        keeper = self._keepers[share.keeper]
        self._keepers[share.keeper] = keeper.after(share, lane)
        self._first_use(share.share, "share")
        if share.next:
            self._first_use(share.next, "commitment")
        if not blind and commitment_to(bytes.fromhex(share.share)) != keeper.commitments.get(lane):
            raise Fault(f"Its share is not the one that the {share.keeper} had committed to.")
        if not blind and bool(share.next) != keeper.names_next_chain(lane):
            raise Fault(f"A chain's {CHAIN_LENGTH:,}th share, and no other, names the next chain.")
        if share.keeper != HOST and not is_signed(
            keeper.key, witnessed_message(request, share), share.signature
        ):
            raise Fault(f"The witness {share.keeper} did not sign this share for this request.")

    def _first_use(self, value: str, what: str) -> None:
        if not is_hex(value, 32):
            raise Fault(f"A {what} in it is not 32 bytes.")
        number = int(value, 16)  # It takes half the memory of the text.
        if number in self._seen:
            raise Fault(f"A {what} in it has appeared before.")
        self._seen.add(number)
