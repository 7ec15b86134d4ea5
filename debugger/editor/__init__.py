"""The debugger as an editor of scenarios and trees."""
