from tests.access.table import EVERYONE, Route, always

ROUTES = {
    "health": Route(get=always(EVERYONE)),
    # These open only under `blindgold demo`.
    "demo": Route(),
    "demo-enter": Route(args=lambda cast: ["lead"]),
}
