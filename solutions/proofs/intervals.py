def proof():
    """An upper bound must name an impossible labelling for *every* set. Counting parameters proves nothing: a sine has
    one, and shatters sets of any size."""
    return {"take": [], "suppose": ["take"], "ends": ["suppose"], "middle": ["ends"], "finish": ["middle"]}
