"""A module for each rule: its words, orders, throws and facts."""
