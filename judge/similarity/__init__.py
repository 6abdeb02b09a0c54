"""Find submissions that look alike. Nothing here runs code or touches a score.

The steps are `reading`, `normalising`, `index`, `ranking` and `report`.
"""
