"""The fox-and-rabbit hunt: its rules, its players and the study of many games."""
