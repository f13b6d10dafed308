"""The public name of the gateway, which chooses between the stored graph and a live scan."""

from ragnav_lsp.workspace.gateway import IndexStatus, RouteDecision, compute_route

__all__ = ["IndexStatus", "RouteDecision", "compute_route"]
