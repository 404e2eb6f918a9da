"""The log: entries and their links, lanes, the shares behind fair dice, and receipts."""
