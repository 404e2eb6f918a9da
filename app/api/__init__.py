"""The Python interface. Widgets, reports and the command line use nothing else.

A name with an underscore is hidden from users. The server and the widgets use a few of them.
"""
