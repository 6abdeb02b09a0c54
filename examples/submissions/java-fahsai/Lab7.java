public class Lab7 {
    public static boolean isBoardLegal(int[][] b) {
        int l = 0, blank = 0;
        for (int i = 0; i < 16; i++) {
            int tile = b[i / 4][i % 4];
            if (tile == 0) blank = i / 4 + 1
            for (int j = 0; j < i; j++) {
                if (tile != 0 && b[j / 4][j % 4] > tile) l++;
            }
        }
        return (l + blank) % 2 == 0;
    }
}
