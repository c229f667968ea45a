"""The sources of ticks: a lesson's controller in a worker, or a game in its own Python."""
