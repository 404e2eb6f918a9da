"""Puts questions to a campaign's map, and draws the answers on it."""

from collections.abc import Sequence

import ipywidgets as w

from decklog.domain.errors import DecklogError
from decklog.domain.words import spoken
from decklog.session.session import CampaignLike, session_of
from decklog.widgets.boxes import Words, abreast, stacked
from decklog.widgets.maps import StillMap
from decklog.widgets.surface import Displayable


class Planner(Displayable):
    """A form and a map. It knows only what the campaign's seat knows, and writes nothing."""

    def __init__(self, campaign: CampaignLike) -> None:
        self._session = session_of(campaign)
        self._map = StillMap(height=560)
        self._form, self._words = w.VBox(), Words()
        self._controls: dict[str, w.Widget] = {}
        questions = self._session.at().questions
        if not questions:
            self.widget = Words(f'"{self._session.name}" has no map to plan on.')
            return
        options = [(question.about, question.name) for question in questions]
        self._question = w.Dropdown(options=options, layout=w.Layout(width="auto"))
        self._question.observe(lambda _: self._set_out(), "value")
        side = stacked(self._question, self._form, self._words, flex="0 1 320px")
        self.widget = abreast(stacked(self._map.widget, flex="1 1 420px", min_width="0"), side)
        self._set_out()

    def _set_out(self) -> None:
        asked = next(q for q in self._session.at().questions if q.name == self._question.value)
        before, self._controls = self._controls, {}
        for key, default in asked.keys.items():
            control = self._controls[key] = _control(key, default, asked.choices.get(key))
            if key in before and before[key].value in asked.choices.get(key, ()):
                control.value = before[key].value
            control.observe(lambda _: self._answer(), "value")
        self._form.children = list(self._controls.values())
        for control in before.values():
            control.close()
        self._answer()

    def _answer(self) -> None:
        given = {key: c.value for key, c in self._controls.items() if c.value not in ("", None)}
        now = self._session.at()
        try:
            answer = now.ask(self._question.value, **given)
        except DecklogError as error:
            self._words.say(str(error))
            self._map.show(now.scene)
            return
        self._words.say(*answer.lines)
        self._map.show(answer.scene)
        self._map.fit()


def _control(key: str, default: object, choices: Sequence[str] | None) -> w.Widget:
    label = {"description": spoken(key).capitalize(), "layout": w.Layout(width="auto")}
    if choices is not None:
        return w.Dropdown(options=[(choice or "—", choice) for choice in choices], **label)
    if isinstance(default, bool):
        return w.Checkbox(default, **label)
    if isinstance(default, int):
        return w.IntSlider(default, 0, 30, continuous_update=False, **label)
    return w.Text(continuous_update=False, **label)
