"""The vessels and weapons that a scenario starts from.

The corvette's defence and the submarine are published, as are the two torpedo attacks. Parent: the
fast boats' speeds. House: all the rest.
"""

from decklog.domain.boards.square_grid import Arc
from decklog.domain.systems.approaches.scenario import Calibre, Class, Mount

GUNS = {
    "machine-gun": Calibre(range=2, attack=1, light=True),
    "20mm": Calibre(range=4, attack=2, light=True),
    "40mm": Calibre(range=6, attack=3),
    "76mm": Calibre(range=8, attack=4),
    "88mm": Calibre(range=10, attack=5),
    "102mm": Calibre(range=10, attack=5),
    "120mm": Calibre(range=14, attack=6),
}

_FORWARD = (Arc.FORE, Arc.STARBOARD, Arc.PORT)
_AFT = (Arc.STARBOARD, Arc.REAR, Arc.PORT)
_TWO_AHEAD = (Arc.FORE, Arc.FORE)
_MTB = Class(6, 2, (Mount("20mm"), Mount("machine-gun")), _TWO_AHEAD, fast=True, low=True)
_SLOOP = Class(
    4,
    6,
    (Mount("102mm", _FORWARD), Mount("102mm", _AFT), Mount("20mm")),
    asdic=True,
    depth_charges=True,
)

CLASSES = {
    "vosper": _MTB,
    "elco": _MTB,
    "higgins": _MTB,
    "mas": _MTB.but(speed=5),
    "s-boot": Class(6, 3, (Mount("20mm", _FORWARD), Mount("40mm", _AFT)), _TWO_AHEAD, fast=True),
    "fairmile": Class(5, 3, (Mount("40mm", _FORWARD), Mount("20mm")), _TWO_AHEAD, fast=True),
    "trawler": Class(
        2, 4, (Mount("76mm", _FORWARD), Mount("machine-gun")), asdic=True, depth_charges=True
    ),
    "corvette": Class(
        3, 5, (Mount("102mm", _FORWARD), Mount("40mm", _AFT)), asdic=True, depth_charges=True
    ),
    "sloop": _SLOOP,
    "frigate": _SLOOP,
    "destroyer": Class(
        5,
        7,
        (Mount("120mm", _FORWARD), Mount("120mm", _AFT), Mount("40mm")),
        (Arc.PORT, Arc.PORT, Arc.STARBOARD, Arc.STARBOARD),
        torpedo_attack=12,
        asdic=True,
        depth_charges=True,
    ),
    "freighter": Class(2, 6, cargo=1),
    "tanker": Class(2, 7, cargo=2),
    "submarine": Class(
        3,
        4,
        (Mount("88mm", _FORWARD),),
        (Arc.FORE, Arc.FORE, Arc.FORE, Arc.FORE, Arc.REAR),
        torpedo_attack=12,
        low=True,
        submarine=True,
    ),
    "aircraft": Class(6, 2, (Mount("machine-gun"),), (Arc.FORE,), fast=True, aircraft=True),
}
