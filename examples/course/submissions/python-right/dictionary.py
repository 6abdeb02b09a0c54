def filed_under(words, letter):
    found = set()
    for word in words:
        first = word[1] if word[0] in "เแโใไ" else word[0]
        if first == letter:
            found.add(word)
    return sorted(found)
