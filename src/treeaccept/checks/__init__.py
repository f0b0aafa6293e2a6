"""The checks: their base, their order, and a file for each theme. No other package names one."""
