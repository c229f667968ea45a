"""From source text to states and edges, and from those to a picture or a diagram file."""
