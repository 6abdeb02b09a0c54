public class SearchTree {
    public static TreeNode remove_key(TreeNode root, int key) {
        if (root == null) return null;
        if (key < root.val) {
            root.left = remove_key(root.left, key);
        } else if (key > root.val) {
            root.right = remove_key(root.right, key);
        } else if (root.left == null || root.right == null) {
            return root.right;
        } else {
            TreeNode next = root.right;
            while (next.left != null) next = next.left;
            root.val = next.val;
            root.right = remove_key(root.right, next.val);
        }
        return root;
    }
}
