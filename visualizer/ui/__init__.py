"""The window. Panels make shapes without OpenGL; renderer, window and export import Arcade."""
