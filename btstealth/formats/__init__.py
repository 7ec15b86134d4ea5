"""Readers for scenarios and maps."""
