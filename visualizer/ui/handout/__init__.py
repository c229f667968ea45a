"""Lessons as one HTML file, to take home. Nothing here needs OpenGL.

markup       the templates in `templates/`, which escape whatever they are given
code         a lesson's files and changes, whole, and the lines of a pane
figures      a moment as SVG: once for a wide screen or paper, and once for a phone
stops        the moments of a page: its own, and the steps of its transition
questions    the choices that a student has on a question
chapter      one lesson's pages, with each answer folded away
service      the worker that writes a chapter
document     the chapters, with their style and script
"""
