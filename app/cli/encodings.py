"""Terminals and locales that know less than all of Unicode."""

import codecs
import io
import os
import sys
import unicodedata

_NEAREST = dict(zip("–—−‘’“”„″×·•…°█◀■□✓♣♦♥♠ŁłØøß", '---\'\'""""x-*.o#<#oxCDHSLlOos', strict=True))


def leave_an_ascii_locale() -> None:
    """Python can name no accented ship or file in one, so it starts again in its UTF-8 mode."""
    if sys.getfilesystemencoding() == "ascii" and not sys.flags.utf8_mode:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def print_the_nearest() -> None:
    """Each character that a stream lacks becomes one that it has, so columns stay in line."""
    codecs.register_error("nearest", _nearest)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest")


def _nearest(fault: UnicodeError) -> tuple[str, int]:
    assert isinstance(fault, UnicodeEncodeError)
    lacking = fault.object[fault.start : fault.end]
    plain = (_NEAREST.get(each) or unicodedata.normalize("NFKD", each)[0] for each in lacking)
    return "".join(each if each.isascii() else "?" for each in plain), fault.end
