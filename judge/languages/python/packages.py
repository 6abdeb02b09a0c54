from judge.languages.python.language import LANGUAGE

check_installed = LANGUAGE.check_packages  # moved: use Language.check_packages


def pip_name(package: str) -> str:  # moved: use Language.pip_requirements
    return LANGUAGE.pip_requirements([package])[0]
