"""Runs the example scenes that have known answers: `python -m riada.validation --help`."""
