def filed_under(words, letter):
    return [word for word in words if word.lstrip("เแโใไ").startswith(letter)]
