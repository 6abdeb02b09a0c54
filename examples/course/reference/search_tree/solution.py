from typing import Any


def remove_key(root: Any, key: int) -> Any:
    if root is None:
        return None
    if key < root.val:
        root.left = remove_key(root.left, key)
    elif key > root.val:
        root.right = remove_key(root.right, key)
    elif root.left is None or root.right is None:
        return root.left or root.right
    else:
        successor = root.right
        while successor.left:
            successor = successor.left
        root.val = successor.val
        root.right = remove_key(root.right, successor.val)
    return root
