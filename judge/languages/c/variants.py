"""Variants in C, which compiles quickly enough to follow up a partial cure."""

from judge.languages.cpp.variants import CppVariants


class _CVariants(CppVariants):
    most_builds = 3


VARIANTS = _CVariants
