def filed_under(words, letter):
    return [word for word in dict.fromkeys(words) if word.startswith(letter)]
