def filed_under(words, letter):
    return sorted({word for word in words if word[0] == letter})
