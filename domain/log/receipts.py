"""A receipt is the host's signed word that the log had a certain link at a certain entry."""

import re

from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen
from decklog.domain.log.shares import Keeper, is_signed

_RECEIPT = re.compile(
    r"decklog:1:([!-9;-~]+):([1-9][0-9]{0,15}):([0-9a-f]{64}):([0-9a-f]{64}):([0-9a-f]{128})"
)


class Receipt(Frozen):
    campaign: str
    n: int
    link: str
    key: str
    signature: str

    @classmethod
    def issue(cls, keeper: Keeper, campaign: str, n: int, link: str) -> "Receipt":
        unsigned = cls(campaign, n, link, keeper.public_key(), "")
        return unsigned.but(signature=keeper.sign(unsigned._statement().encode()))

    @classmethod
    def parse(cls, text: str) -> "Receipt":
        """Reads a receipt, even one that a chat program has broken across lines."""
        parts = _RECEIPT.fullmatch("".join(text.split()))
        if parts is None:
            raise BadInput(
                f'"{text[:40]}" is not a whole receipt. '
                "One starts with decklog:1: and has seven parts, divided by colons."
            )
        campaign, n, link, key, signature = parts.groups()
        return cls(campaign, int(n), link, key, signature)

    def is_genuine(self) -> bool:
        """Whether the signature was made with the key that the receipt names."""
        return is_signed(self.key, self._statement().encode(), self.signature)

    def __str__(self) -> str:
        return f"{self._statement()}:{self.signature}"

    def _statement(self) -> str:
        return f"decklog:1:{self.campaign}:{self.n}:{self.link}:{self.key}"
