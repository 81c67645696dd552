"""What the game calls each kind of actor."""

from battlefield.roles import roles_of
from bridge.rules import ActorType, bundled_catalogue
from groundwork.bundled import bundled


def _roles(catalogue: list[ActorType]) -> dict[str, str]:
    return dict(zip((actor.name for actor in catalogue), roles_of(catalogue), strict=True))


def titles_of(catalogue: list[ActorType]) -> list[str]:
    """Return a title for each kind. Stock types use their stock roles, because 0.1.0 recorded a Ranger as a tank."""
    titles = {name: forms[0] for name, forms in bundled("names")["titles"].items()} | bundled("captions")["types"]
    roles = _roles(catalogue) | _roles(bundled_catalogue())
    stock = {actor.name for actor in bundled_catalogue()}
    titles |= {actor.name: actor.title for actor in catalogue if actor.title and actor.name not in stock}

    def title(name: str) -> str:
        whole, dot, _ = name.partition(".")
        if roles[name] == "wreck" and dot and whole in roles:
            return f"{title(whole)} wreck"
        return str(titles.get(name) or titles.get(roles[name], name))

    return [title(actor.name) for actor in catalogue]
