"""Recording a world as it runs."""
