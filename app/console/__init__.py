"""The console, written once for its two hosts: the pages of `decklog app`, and the notebook.

A request goes in and a reply comes out. Nothing here holds a rule, or remembers a visitor.
"""
