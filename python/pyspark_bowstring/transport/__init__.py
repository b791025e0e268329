"""The worker's half of the wire protocol, which docs/protocol.md describes."""
