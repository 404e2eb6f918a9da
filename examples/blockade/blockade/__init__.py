"""Blockade: a runner makes for port in the dark, and a cruiser guesses at her channel."""
