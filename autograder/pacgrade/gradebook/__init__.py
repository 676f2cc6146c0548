"""The SQLite store: students, frozen variants, attempts, marks and late policy."""
