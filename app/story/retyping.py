"""A mistyped die or card is told with what it was and what it became, where it now stands."""

from decklog.analysis.rolls import CHANCES
from decklog.domain.chance.cards import card_name
from decklog.domain.log import events
from decklog.domain.story.parts import Passage, Sentence
from decklog.domain.story.voice import quoted
from decklog.domain.words import listed
from decklog.story.reading import Reading

_REPLAY = ("order.given", "answer.given", "campaign.rewound", *CHANCES)


def retyping(reading: Reading, n: int, rewound: events.CampaignRewound) -> Passage:
    reason = f"The reason given: {quoted(rewound.reason)}"
    at, old = next(reading.events_from(rewound.mistyped, *CHANCES), (0, None))
    mended = _mended(reading, n)
    if at != rewound.mistyped or not isinstance(old, events.Chance) or not mended:
        text = f"Play was taken back to entry {rewound.to}, to retype a die or card. {reason}"
        return Passage(n, (Sentence(text, (n,)),), aside=True)
    now, new = mended
    what = "card" if isinstance(old, events.CardDrawn) else "throw"
    text = (
        f"The {what} for “{old.purpose}” was retyped, from {_shown(old)} to {_shown(new)}, "
        f"and play went on afresh from there. {reason}"
    )
    return Passage(now, (Sentence(text, (at, n, now)),), aside=True)


def _mended(reading: Reading, n: int) -> tuple[int, events.Chance] | None:
    """The order is given again after the rewind, and all its answers but that one are repeats."""
    orders, fresh = 0, False
    for at, event in reading.events_from(n + 1, *_REPLAY):
        orders += isinstance(event, events.OrderGiven)
        if orders > 1 or isinstance(event, events.CampaignRewound):
            break
        if isinstance(event, events.AnswerGiven):
            fresh = not event.repeats
        elif fresh and isinstance(event, events.Chance):
            return at, event
    return None


def _shown(chance: events.Chance) -> str:
    if isinstance(chance, events.CardDrawn):
        shown, bare = f"the {card_name(chance.card)}", chance.card
    else:
        shown, bare = listed(chance.faces), ", ".join(map(str, chance.faces))
    return shown + f" ({chance.result})" * (chance.result not in ("", bare))
