"""What is known of words before any labelled text: arrays, and their data."""
