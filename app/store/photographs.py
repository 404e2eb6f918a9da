"""What a photograph must be for a log to keep it."""

import io

from decklog.domain.errors import BadInput

LONGEST_SIDE = 1_600
LARGEST = 500_000

_END = b"\xff\xd9"


def check(jpeg: bytes) -> None:
    """A log is for good, and is passed around, so it takes nothing that could say where one is."""
    if not (len(jpeg) <= LARGEST and jpeg.endswith(_END) and _is_plain(jpeg)):
        raise BadInput(
            f"A photograph is kept as a whole JPEG with no metadata, of at most {LARGEST:,} bytes "
            f"and {LONGEST_SIDE:,} pixels a side, and this is not one."
        )


def _is_plain(jpeg: bytes) -> bool:
    from PIL.JpegImagePlugin import JpegImageFile

    try:
        with JpegImageFile(io.BytesIO(jpeg)) as picture:
            if max(picture.size) > LONGEST_SIDE:
                return False
            picture.load()
            return all(segment == "APP0" for segment, _ in picture.applist)
    except (OSError, ValueError, SyntaxError):
        return False
