"""The score sheet, and the policy file that turns its raw scores into final ones."""
