"""Cuts a campaign's log into the chapters of its story."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from decklog.domain.narration import Line
from decklog.domain.system import Weight
from decklog.handle.campaign import Campaign
from decklog.handle.moment import Moment


class Chapter(NamedTuple):
    """`story` is the lines worth reading, and `lines` is all of them. A lull has no `picture`."""

    title: str
    story: list[Line]
    lines: list[Line]
    picture: Moment | None


def chapters(campaign: Campaign, last: int) -> Iterator[Chapter]:
    for title, group in groupby(campaign.log(1, last), key=lambda line: line.chapter):
        lines = list(group)
        standing = [line for line in lines if not line.undone]
        news = [line for line in standing if line.weight is Weight.NEWS]
        story = news or [line for line in standing if line.weight is Weight.RESULT]
        yield Chapter(title, story, lines, _height_of(standing, campaign) if news[1:] else None)


def _height_of(lines: list[Line], campaign: Campaign) -> Moment:
    """The moment by which half of all that came of the chapter had happened."""
    results = [line for line in lines if line.weight]
    return campaign.at(results[(len(results) - 1) // 2].n)
