"""How an order becomes entries: checking it, running it, pausing it and running it again."""
