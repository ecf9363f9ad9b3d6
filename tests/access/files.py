from tests.access.table import LEAD, Route, during

ROUTES = {"redraw": Route(during(frozen=LEAD), during(frozen=LEAD), lambda cast: {"name": "sister", "seed": 8})}
