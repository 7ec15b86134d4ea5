"""The bundled orders and brains."""
