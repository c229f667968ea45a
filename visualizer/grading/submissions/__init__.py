"""From what a course site exports to the files of each student."""
