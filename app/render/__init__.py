"""Turns scenes into pictures, and users' text into something safe to show."""
