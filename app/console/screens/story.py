"""The story, to read a page at a time and to change, and the reports that are made from it."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from decklog.console.address import Address
from decklog.console.messages import Download
from decklog.console.visit import Visit, act, download, panel
from decklog.domain.errors import BadInput
from decklog.domain.log.events import Alteration
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.story.parts import Chapter, Passage
from decklog.domain.words import find_name, shortened
from decklog.render.markdown_reader import as_html
from decklog.render.text import printable
from decklog.session.notes import edit_passage
from decklog.story import editing
from decklog.story.instalments import Instalments
from decklog.story.reading import StorySource
from decklog.story.story import SUMMARY, Story, in_words, own_edits, tell_between

CHAPTERS = 20
"""The most chapters on a page."""
_REACH = 3_000
"""A page's chapters are looked for among so many entries."""
_HINDSIGHT = {"truly": True, "then": False}
_FORMATS = {
    "html": "A web page",
    "pdf": "PDF",
    "md": "Markdown",
    "bbcode": "BBCode, for a forum",
    "csv": "The log, for a spreadsheet",
}


@panel
def page(visit: Visit) -> Markup:
    return visit.render("story")


@panel
def book(visit: Visit) -> Markup:
    """The chapters that start `from` an entry, or else those that run `through` one or the last."""
    address, session = visit.address, visit.session
    source = StorySource(session.log, session.seat, hindsight=_HINDSIGHT.get(address["told"]))
    instalments = Instalments(source)
    story, told = _page_of(instalments, address)
    first, last = told[0].first, told[-1].last
    summary = tell_between(instalments, 1, source.head).summary if first == 1 else None
    return visit.render(
        "book",
        summary=summary,
        chapters=[chapter for chapter in story.chapters if first <= chapter.first <= last],
        changed=story.changed,
        hidden=dict(_hidden(source, story, told, summary)),
        earlier=first - 1,
        later=last + 1 if last < source.head else 0,
        viewpoints=_viewpoints(visit, source),
        viewpoint=_viewpoint(source),
        audience=_audience(visit),
        words_of=lambda passage: in_words(passage.but(title="")),
        prose=lambda text: Markup(as_html(text)),
    )


@panel
def report_form(visit: Visit) -> Markup:
    source = StorySource(visit.session.log, visit.session.seat)
    battles = {str(i): each.title for i, each in enumerate(Instalments(source).battles(), 1)}
    return visit.render(
        "report",
        formats=_FORMATS,
        scopes=battles and {"": "The whole campaign"} | battles,
        viewpoints=_viewpoints(visit, source),
        viewpoint=_viewpoint(source),
        is_secret=not source.is_all_known(),
    )


@act
def save(visit: Visit) -> Address:
    """Writes only what has been changed, so that the rest goes on following the play."""
    values = visit.values
    fields: dict[Alteration, str] = {"retitle": "title", "rewrite": "text"}
    changed = {
        how: values[field].strip()
        for how, field in fields.items()
        if _lines(values[field]) != _lines(values[f"old {field}"])
    }
    if not all(changed.values()):
        raise BadInput(
            "A heading or a passage cannot be made blank. Leave it out, or use Decklog's words."
        )
    for how, text in changed.items():
        edit_passage(visit.session, values["passage"], how, text, visit.key and visit.key + how)
    return visit.address.but(edit="")


@act
def hide(visit: Visit) -> Address:
    edit_passage(visit.session, visit.values["passage"], "hide", key=visit.key)
    visit.say("It is left out. You can bring it back from the foot of the page.")
    return visit.address.but(edit="")


@act
def restore(visit: Visit) -> Address:
    edit_passage(visit.session, visit.values["passage"], "restore", key=visit.key)
    return visit.address.but(edit="")


@act
def report(visit: Visit) -> Download:
    from decklog.reports.gathering import ReportOptions  # Reading the story needs neither.
    from decklog.reports.publishing import FOR_THE_COMMAND_LINE, publish

    values, session = visit.values, visit.session
    options = ReportOptions(
        battle=values["battle"] or None,
        since=values["since"] or None,
        until=values["until"] or None,
        brief=bool(values["brief"]),
        hindsight=_HINDSIGHT.get(values["told"]),
        private=bool(values["private"]),
    )
    name = f"{session.name}.{find_name(values['format'], _FORMATS, 'format')}"
    file = download(name, lambda path: publish(session, path, options))
    visit.notices[:] = [each.replace(f" {FOR_THE_COMMAND_LINE}", "") for each in visit.notices]
    return file


def _page_of(instalments: Instalments, address: Address) -> tuple[Story, Sequence[Chapter]]:
    """The story round a page, and that page's chapters as Decklog told them."""
    head = instalments.source.head
    start, end = min(address.number("from"), head), min(address.number("through") or head, head)
    first, last = (start, min(start + _REACH, head)) if start else (max(end - _REACH, 1), end)
    story = tell_between(instalments, first, last, summed_up=False)
    told = [each for each in story.as_told if each.last >= first and each.first <= last]
    return story, told[:CHAPTERS] if start else told[-CHAPTERS:]


def _hidden(
    source: StorySource, story: Story, told: Sequence[Chapter], summary: Passage | None
) -> Iterator[tuple[str, str]]:
    """The key of each thing that has been left out of a page, and how it began."""
    names = {chapter.key: chapter.title for chapter in told}
    names |= {passage.key: in_words(passage) for chapter in told for passage in chapter.passages}
    notes = source.contents.notes_about(told[0].first, told[-1].last)
    names |= {editing.key_of(note): note.text or "A photograph" for note in notes}
    names |= {SUMMARY: "The summary"} if summary else {}
    for key, changes in editing.standing(own_edits(source)).items():
        is_orphan = "rewrite" in changes and told[0].first <= editing.entry_in(key) <= told[-1].last
        if "hide" in changes and key in story.keys and (key in names or is_orphan):
            yield key, shortened(names.get(key) or changes["rewrite"].text, 80)


def _viewpoints(visit: Visit, source: StorySource) -> dict[str, str]:
    """The two ways of telling it, if there were secrets and the reader may now know them."""
    seat = visit.session.seat
    if seat == UMPIRE or not (source.now.secret_lanes and source.is_all_known()):
        return {}
    then = "As it was open to all" if seat == PLAYER else "As you knew it then"
    return {"then": then, "truly": "As it really was"}


def _viewpoint(source: StorySource) -> str:
    return "truly" if source.viewpoint == UMPIRE else "then"


def _audience(visit: Visit) -> str:
    seat = visit.session.seat
    if seat == PLAYER:
        return "Everyone who reads this campaign's story will see your edit."
    return (
        f"An edit to the story is seen by your seat alone ({visit.title_of(seat)}). "
        "The others will see it only if you send them your report."
    )


def _lines(text: str) -> list[str]:
    return printable(text).strip().splitlines()
