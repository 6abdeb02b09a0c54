def filed_under(words: list[str], letter: str) -> list[str]:
    return [word for word in dict.fromkeys(words) if word.lstrip("เแโใไ").startswith(letter)]
