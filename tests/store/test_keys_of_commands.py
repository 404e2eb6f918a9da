"""A command's fingerprint is stored with its key, so it must stay as release 0.1.0 spelled it."""

import msgspec
import pytest

from decklog.service.commands import Command, fingerprint_text

PHOTOGRAPH = {"jpeg": "/9k=", "caption": "é"}
SPELLINGS = [
    ({"type": "give", "order": {"to": [1, 2]}}, "Give(order={'to': [1, 2]}, dice=None)"),
    ({"type": "answer", "text": "3"}, "Answer(text='3')"),
    (
        {"type": "note", "text": "a", "photographs": [PHOTOGRAPH], "today": "2001-01-01"},
        "Note(text='a', private=False, date='', entry=0, unit='', battle=0, "
        r"photographs=(Picture(jpeg=b'\xff\xd9', caption='\xe9'),), today='')",
    ),
    ({"type": "play", "seats": ["a", "b"]}, "Play(seats=('a', 'b'), dice=None)"),
    ({"type": "take-over"}, "TakeOver()"),
    ({"type": "dispute", "entry": 3, "text": "a"}, "Dispute(entry=3, text='a')"),
    (
        {"type": "rule", "dispute": 3, "upheld": True, "text": "a"},
        "Rule(dispute=3, upheld=True, text='a')",
    ),
    (
        {"type": "join", "keeper": "a", "key": "b", "commitments": {}}
        | {"abandoned": [{"n": 3, "link": "c"}]},
        "Join(keeper='a', key='b', commitments={}, abandoned=(SignedRequest(n=3, link='c'),))",
    ),
    ({"type": "leave", "keeper": "a"}, "Leave(keeper='a')"),
    (
        {"type": "share", "request": "a", "share": {"keeper": "b", "share": "c"}},
        "GiveShare(request='a', share=Share(keeper='b', share='c', next='', signature=''))",
    ),
]


@pytest.mark.parametrize(("sent", "spelled"), SPELLINGS)
def test_a_key_from_an_earlier_release_still_fits_its_command(sent, spelled):
    assert fingerprint_text("red", msgspec.convert(sent, Command)) == f"('red', {spelled})"
