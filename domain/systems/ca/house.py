"""Decklog's own tables. They stand in for the magazine's and the parent game's, and are not theirs.

The results table keeps what is known of the original: low throws are good, 1-2 can hurt, 7 at 4-1
does nothing, PW2 exists, one attack can sink a ship, and +2 costs about a third of the effect.
"""

from decklog.domain.systems.ca.scenario import (
    IJN,
    USN,
    Counter,
    Effect,
    Freak,
    Performance,
    Points,
    Tables,
    Torpedoes,
    Type,
)

_RESULTS = """
    die  1-2   1-1   2-1   3-1   4-1   5-1   6-1   7-1
    1    W     P     P     PW    PW    PW2   P2W   sunk
    2    none  W     W     P     PW    PW    PW2   P2W
    3    none  none  P     W     PW    PW    PW    PW2
    4    none  none  W     P     P     PW    PW    PW
    5    none  none  none  W     W     P     PW    PW
    6    none  none  none  none  P     W     P     PW
    7    none  none  none  none  none  W     W     PW
    8    none  none  none  none  none  none  P     W
"""
_HEADINGS, *_ROWS = map(str.split, _RESULTS.strip().splitlines())

TABLES = Tables(
    results=tuple(dict(zip(_HEADINGS, row, strict=True)) for row in _ROWS),
    freaks=(
        Freak(1, "fires", (Effect.HALF_GUNS,)),
        Freak(2, "signals lost", (Effect.NO_SIGNALS,)),
        Freak(3, "steering jammed", (Effect.NO_TURNS,)),
        Freak(4, "fire control out", (Effect.NO_GUNS,)),
        Freak(5, "boilers hit", (Effect.SLOWER, Effect.SLOWER)),
        Freak(6, "magazines flooded", (Effect.NO_GUNS, Effect.NO_TORPEDOES)),
    ),
    types=(
        Performance(Type.DD, speed=7, normal=6, extended=10),
        Performance(Type.CL, speed=6, normal=10, extended=16),
        Performance(Type.CA, speed=6, normal=12, extended=20),
        Performance(Type.BC, speed=6, normal=16, extended=28),
        Performance(Type.BB, speed=5, normal=16, extended=28),
    ),
    points=(
        Points(Type.DD, hit=1, sunk=6),
        Points(Type.CL, hit=2, sunk=12),
        Points(Type.CA, hit=3, sunk=18),
        Points(Type.BC, hit=5, sunk=30),
        Points(Type.BB, hit=6, sunk=36),
    ),
    torpedoes=(
        Torpedoes(USN, normal=4, extended=7, reloads=0, reload_turns=3),
        Torpedoes(IJN, normal=8, extended=14, reloads=1, reload_turns=3),
    ),
    counters=(
        Counter("DD", USN, Type.DD, gunnery=3, torpedo=14, defence=2),
        Counter("DD-old", USN, Type.DD, gunnery=2, torpedo=8, defence=2),
        Counter("CL-old", USN, Type.CL, gunnery=6, torpedo=0, defence=3),
        Counter("CL", USN, Type.CL, gunnery=9, torpedo=0, defence=4),
        Counter("CA", USN, Type.CA, gunnery=13, torpedo=0, defence=5),
        Counter("BC", USN, Type.BC, gunnery=28, torpedo=0, defence=10),
        Counter("BB", USN, Type.BB, gunnery=48, torpedo=0, defence=21),
        Counter("DD", IJN, Type.DD, gunnery=3, torpedo=21, defence=2),
        Counter("CL", IJN, Type.CL, gunnery=5, torpedo=12, defence=3),
        Counter("CA-1", IJN, Type.CA, gunnery=9, torpedo=14, defence=4),
        Counter("CA-2", IJN, Type.CA, gunnery=13, torpedo=20, defence=5),
        Counter("BB-1", IJN, Type.BB, gunnery=32, torpedo=0, defence=12),
        Counter("BB-3", IJN, Type.BB, gunnery=60, torpedo=0, defence=28),
    ),
)
