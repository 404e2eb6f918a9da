"""Pictures as cameras and scanners save them."""

import io
from pathlib import Path
from random import Random

import pillow_heif
from PIL import ExifTags, Image


def snapshot(name="table.jpg", size=(400, 300), colour="navy", **options):
    Image.new("RGB", size, colour).save(name, **options)
    return Path(name)


def from_a_phone(name="phone.jpg"):
    """Held upright, so that the sensor's left edge, which is red, is the top."""
    picture, notes = Image.new("RGB", (4000, 3000), "blue"), Image.Exif()
    picture.paste("red", (0, 0, 2000, 3000))
    notes[ExifTags.Base.Orientation], notes[ExifTags.Base.Make] = 6, "Acme Phone"
    notes[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (51.0, 30.0, 0.0)}
    picture.save(name, exif=notes, comment="12 Acacia Avenue", xmp=b"<gps>51.5</gps>")
    return Path(name)


def from_an_iphone(name="IMG_0001.HEIC"):
    """Like `from_a_phone`, but smaller, and in HEIC."""
    picture, notes = Image.new("RGB", (400, 300), "blue"), Image.Exif()
    picture.paste("red", (0, 0, 200, 300))
    notes[ExifTags.Base.Orientation], notes[ExifTags.Base.Make] = 6, "Acme Phone"
    notes[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (51.0, 30.0, 0.0)}
    heic = pillow_heif.from_bytes("RGB", picture.size, picture.tobytes())
    heic.save(name, exif=notes.tobytes(), xmp=b"<gps>51.5</gps>")
    return Path(name)


def grainy(name="grain.bmp"):
    """Noise, which is as large as a JPEG can be."""
    Image.frombytes("RGB", (1600, 1200), Random(1).randbytes(1600 * 1200 * 3)).save(name)
    return Path(name)


def developed(photograph):
    return Image.open(io.BytesIO(photograph.jpeg))
