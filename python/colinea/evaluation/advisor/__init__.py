"""PAcAlCI: predicting how accurate each method will be, before running any."""
