package lab7;

public class Lab7 {
    public static boolean isBoardLegal(int[][] b) {
        int l = 0, blank = 0;
        for (int i = 0; i < 16; i++) {
            if (b[i / 4][i % 4] == 0) blank = i / 4 + 1;
            for (int j = i + 1; j < 16; j++) {
                if (b[i / 4][i % 4] > b[j / 4][j % 4]) l++;
            }
        }
        return (l + blank) % 2 == 0;
    }
}
