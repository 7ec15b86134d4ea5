"""Trees and node types as text for people and other tools: drawings, the reference and schemas."""
