"""What guards sense, and what they remember of it."""
