"""Recording a world as it runs, and playing a recording back."""
