"""Everything that the API says about an installation's stored work."""

_RESULTS = {
    "datasets/": (),
    "uploads/": (),
    "mining-runs/": ("rules/", "itemsets/"),
    "releases/": (),
    "published/": (),
    "indicator-tables/": (),
    "reductions/": (),
    "warning-lists/": ("warnings/",),
}


def answers(site):
    """By route. Of a long list of results, the first page."""
    staff, student = site.api("staff"), site.api("student")
    found = {route: student.get(route) for route in ("me/scores/", "me/privacy/")}
    for route, results in _RESULTS.items():
        for listed in staff.every(route):
            own = f"{route}{listed['id']}/"
            found[own] = staff.get(own)
            found |= {
                own + part: staff.get(own + part, page_size=30)["results"] for part in results
            }
    return found
