bool isBoardLegal(int b[4][4]) {
    int L = 0, B = 0;
    for (int i = 0; i < 16; i++) {
        int tile = b[i / 4][i % 4];
        if (tile == 0) B = i / 4 + 1;
        for (int j = i + 1; j < 16; j++) {
            int later = b[j / 4][j % 4];
            if (later != 0 && tile > later) L++;
        }
    }
    return (L + B) % 2 == 0;
}
