"""A module per answer kind: its schema, its stub, the calls to make and its judgement."""
