"""A scanned map, made ready to be kept in a campaign's first entry."""

import io
from base64 import b64encode
from pathlib import Path

from decklog.domain.errors import BadInput

LONGEST_SIDE = 2_400


def read_picture(path: Path) -> tuple[str, float]:
    """A data URL, and the picture's height for a width of 1.

    It is drawn afresh as a JPEG, which keeps it small and leaves the camera's notes behind.
    """
    from PIL import Image, ImageOps

    try:
        with Image.open(path, formats=("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")) as opened:
            scan = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise BadInput(f"{path} cannot be read as a picture. Save it as PNG or JPEG.") from None
    shape = scan.height / scan.width
    scan.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    paper, saved = Image.new("RGB", scan.size, "white"), io.BytesIO()
    paper.paste(scan, mask=scan)
    paper.save(saved, "JPEG", quality=75)
    return "data:image/jpeg;base64," + b64encode(saved.getvalue()).decode(), shape
