def proof():
    """A linear dependence among the points names a labelling that no halfspace gives. No point need lie inside the
    others: think of the corners of a square."""
    return {
        "dependent": [],
        "signs": ["dependent"],
        "suppose": ["dependent"],
        "terms": ["suppose"],
        "positive": ["terms", "signs"],
        "zero": ["suppose"],
        "finish": ["positive", "zero"],
    }
