public class Lab7 {
    public static boolean isBoardLegal(int[][] b) {
        int[] tiles = new int[15];
        int count = 0;
        int blankRow = 0;
        for (int row = 0; row < 4; row++) {
            for (int col = 0; col < 4; col++) {
                if (b[row][col] == 0) {
                    blankRow = row + 1;
                } else {
                    tiles[count++] = b[row][col];
                }
            }
        }
        // นับคู่ที่ตัวหน้ามากกว่าตัวหลัง
        int inversions = 0;
        for (int i = 0; i < 15; i++) {
            for (int j = i + 1; j < 15; j++) {
                if (tiles[i] > tiles[j]) inversions++;
            }
        }
        return (inversions + blankRow) % 2 == 0;
    }

    public static void main(String[] args) {
        int[][] b = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 12, 15}, {13, 14, 11, 0}};
        System.out.println("legal: " + isBoardLegal(b));
    }
}
