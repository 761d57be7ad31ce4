"""The record of episodes and jobs, in SQLite or PostgreSQL: the service's source of truth.

Every change is one transaction that begins with a conditional write, so neither database needs a
lock taken beforehand. Rows are written in one order: a show's, its jobs', their episodes'.
"""
