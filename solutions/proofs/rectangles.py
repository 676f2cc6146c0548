def proof():
    """The spare point lies in the bounding box of the extremes. It need not lie in their convex hull, and one point can be
    extreme in two directions."""
    return {"take": [], "spare": ["take"], "box": ["spare"], "contains": ["box"], "finish": ["contains"]}
