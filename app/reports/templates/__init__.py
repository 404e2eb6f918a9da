"""The pages and style sheets of reports."""
