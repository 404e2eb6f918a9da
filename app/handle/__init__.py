"""The Python interface. Widgets, reports and the command line use nothing else."""
