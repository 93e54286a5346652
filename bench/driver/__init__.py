"""The driver of scripts/bench: models cases, compares them with peers, records and checks."""
