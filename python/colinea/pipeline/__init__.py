"""What surrounds every method, and keeps its promises."""
