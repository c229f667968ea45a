"""One module for each part of the window. A panel draws a frame, and decides nothing."""
