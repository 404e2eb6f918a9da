"""Blockade as it was written against the `System` of release 0.1.0. It must never need a change."""
