"""The surfaces that games are played on."""
