"""One module for each command. Only the window and `export` go on to import Arcade."""
