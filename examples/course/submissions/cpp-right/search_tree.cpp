struct Node {
    int val;
    Node *left, *right;
};

Node* remove_key(Node* root, int key) {
    if (!root) return nullptr;
    if (key < root->val) {
        root->left = remove_key(root->left, key);
    } else if (key > root->val) {
        root->right = remove_key(root->right, key);
    } else if (!root->left || !root->right) {
        Node* child = root->left ? root->left : root->right;
        delete root;
        return child;
    } else {
        Node* next = root->right;
        while (next->left) next = next->left;
        root->val = next->val;
        root->right = remove_key(root->right, next->val);
    }
    return root;
}
