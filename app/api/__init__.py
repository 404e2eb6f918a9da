"""The public Python interface: `Store` in store.py, and `Campaign` in campaign.py.

Both are facades over `decklog.session`, where the `Moment` that a campaign returns is defined.
"""
