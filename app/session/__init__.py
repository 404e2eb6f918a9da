"""One seat's work on a campaign: the internal interface of the public API, widgets and reports.

A `Repository` opens a `Session`, which reads the log and submits commands. The other modules are
functions of a session, by subject.
"""
