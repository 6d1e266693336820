"""What the window is working on, apart from any widget that shows it."""
