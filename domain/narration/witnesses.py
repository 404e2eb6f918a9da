"""The kinds of witness, in words. A kind is only ever the witness's own claim."""

_KINDS = {
    "command": "Decklog's command",
    "page": "a script in the host's page",
    "file": "the saved file",
}


def claim_of(runs_in: str) -> str:
    """What a witness said of itself on joining, as in "Ann claims to be the saved file"."""
    if not runs_in:
        return "did not say what kind of witness it is"
    return f"claims to be {_KINDS.get(runs_in, 'of a kind that this release does not know')}"
