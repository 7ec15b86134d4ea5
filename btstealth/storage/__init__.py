"""The formats of saves and recordings. Nothing here runs a world."""
