"""All that the projections answer, and a campaign that gives each of them something to hold."""

from datetime import UTC, datetime, timedelta

import time_machine

FIRST_EVENING = datetime(2026, 3, 2, 12, tzinfo=UTC)


def answers(campaign):
    return {
        "story": campaign.story(),
        "last chapter": campaign.story(last=1),
        "journal": campaign.journal(),
        "last evening": campaign.journal(last=1),
        "search": [
            campaign.search(words, limit=10_000) for words in ("the", "a", "note", "sealed")
        ],
        "rolls": campaign.rolls(),
        "luck": campaign.luck().data(),
        "sealed": campaign.sealed(),
        "log": list(campaign.log()),
    }


def keep_a_war(store, name="war", evenings=6, secret="Bridge"):
    """Plays a journal for some evenings. Only red's secrets depend on `secret`."""
    with time_machine.travel(FIRST_EVENING, tick=False) as clock:
        store.new("journal", name, settings={"sides": "red,blue"}, seed=1)
        red, blue = store.open(name, "red"), store.open(name, "blue")
        blue.order("place", counter="Guards", at="A1")
        red.order("place", counter=secret, at="H8", hidden=True)
        for evening in range(1, evenings + 1):
            blue.order("move", counter="Guards", to=f"B{evening % 8 + 1}")
            for _ in range(5):
                blue.roll("2d6", "Morale of the Guards")
            red.roll("d6", f"The ambush at {secret}", secret=True)
            red.note(f"They do not suspect {secret}.", private=True)
            blue.note(f"A quiet evening at Königsberg, number {evening}.")
            blue.order("turn")
            clock.shift(timedelta(days=7))
    return red, blue
