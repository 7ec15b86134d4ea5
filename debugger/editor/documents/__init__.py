"""Files that are being edited. Each edit returns a new document, and changes only the text concerned."""
