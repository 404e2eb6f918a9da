"""The rules and the log. Nothing here touches a file, a clock, a network or global randomness."""
