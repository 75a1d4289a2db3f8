"""Blender's Allow Online Access preference, which it has had since 4.2."""
import ipaddress

import bpy

from .client import parse_address

STREAM_PORT = 7700


def refusal(address: str) -> str:
    """Why Blender forbids a connection to this address, or nothing. Raises ValueError if it is no address."""
    host = parse_address(address, STREAM_PORT).host
    if getattr(bpy.app, "online_access", True) or _is_loopback(host):
        return ""
    remedy = ("start Blender without --offline-mode" if bpy.app.online_access_override
              else "tick Allow Online Access in Preferences > System > Network")
    return f"Blender is offline. To reach {host}, {remedy}"


def _is_loopback(host: str) -> bool:
    """A name is not looked up, since that would use the network too."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
