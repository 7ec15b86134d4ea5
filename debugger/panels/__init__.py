"""The parts of the window. Each draws itself from the state and says what its regions do."""
