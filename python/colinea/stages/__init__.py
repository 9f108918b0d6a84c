"""The steps from which methods are composed."""
