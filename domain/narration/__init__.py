"""The log in plain words. A rule set tells its own facts and orders, and this tells the rest."""
