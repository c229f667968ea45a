"""Lessons and their pages, and the teacher's place in them. Nothing here draws."""
