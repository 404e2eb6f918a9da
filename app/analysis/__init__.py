"""Questions put to a log: how a roll came about, how lucky it has been, and what might follow.

Nothing here writes an entry, or uses more than one seat may read.
"""
