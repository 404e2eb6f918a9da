"""Dice, cards and choices: what a rule may ask for, and the table that answers."""
