def proof():
    """The witnesses that shatter a set for the smaller class are all in the larger one. The VC dimension promises that
    *some* set of that size is shattered, not that every one is."""
    return {
        "take": [],
        "labelling": ["take"],
        "witness": ["labelling"],
        "member": ["witness"],
        "shatters": ["member"],
        "finish": ["shatters"],
    }
