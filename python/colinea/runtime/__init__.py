"""The machine's limits, and the threads that work within them."""
