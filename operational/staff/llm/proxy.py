"""Keeps requests to this machine away from the user's proxy.

litellm makes its own httpx clients in many places, and each reads the proxy variables when it is made. So the one
setting that reaches them all is `no_proxy`. httpx reads no address ranges there, so each host is listed by name.
"""

import ipaddress
import os
import re
from urllib.request import getproxies

_USUAL_HOSTS = ("localhost", "127.0.0.1", "::1")
_URL_HOST = re.compile(r"\s*https?://(?:[^/?#]*@)?(\[[^]]*]|[^/?#:\s]*)", re.IGNORECASE)


def exempt_loopback(api_base: str | None) -> bool:
    """Adds loopback hosts to `no_proxy`, if there is a proxy. Returns whether that changed anything.

    Besides the usual ones, they are those of `api_base` and of any address in the environment, as in `OLLAMA_API_BASE`.
    """
    proxies = getproxies()
    exempt = [host.strip() for host in proxies.pop("no", "").split(",") if host.strip()]
    addresses = filter(None, map(_URL_HOST.match, (api_base or "", *os.environ.values())))
    hosts = (*_USUAL_HOSTS, *(address[1].strip("[]").lower() for address in addresses))
    missing = [host for host in dict.fromkeys(hosts) if _is_loopback(host) and host not in exempt]
    if not proxies or not missing or "*" in exempt:
        return False
    for scheme in proxies.keys() & {"http", "https"}:
        # On macOS and Windows, Python stops reading the system's proxy settings once any such variable is set.
        os.environ[f"{scheme}_proxy"] = proxies[scheme]
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(exempt + missing)
    return True


def _is_loopback(host: str) -> bool:
    """`0.0.0.0` and `::` count too: servers print them as their address, and they lead to this machine."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return bool(re.fullmatch(r"([\w-]+\.)*localhost\.?|127(\.\d+){1,2}", host))
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified
