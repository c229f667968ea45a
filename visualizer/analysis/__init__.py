"""What recordings and graphs mean together: transitions, differences and findings."""
