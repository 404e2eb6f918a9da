"""For tests of what a story says, in a campaign whose dice are thrown at the table."""

from decklog.story import histories
from decklog.story.reading import StorySource


def thrown(campaign, script):
    """Answers its pauses, which must take the script exactly: `5 1, 6, speed`."""
    for call in filter(None, map(str.strip, script.split(","))):
        seat = campaign.seen_by(campaign.waiting.side)
        seat.answer([int(face) for face in call.split()] if call[0].isdigit() else call)
    assert not campaign.waiting


def sentences(campaign):
    chapters = campaign.story(hindsight=False).chapters
    return [each for chapter in chapters for each in chapter.sentences()]


def words(campaign):
    return [each.text for each in sentences(campaign)]


def reading(campaign, last=None):
    return StorySource(campaign._session.log, campaign._session.seat).read(1, last)


def forces(campaign):
    return histories.forces(reading(campaign), campaign.story().as_told)
