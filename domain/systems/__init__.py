"""The rule sets. Each is one folder behind the `System` protocol, and imports no other."""
