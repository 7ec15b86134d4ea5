"""Snapshot tests, coverage and sweeps."""
