"""Reading and writing files. It knows formats, and nothing of scoring."""
