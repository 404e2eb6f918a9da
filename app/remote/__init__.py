"""A player's end of a server: the connection, and a checked copy of what the seat may read."""
