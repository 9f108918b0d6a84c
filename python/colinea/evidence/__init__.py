"""What is known of each residue, as scores for the forward-backward kernel."""
