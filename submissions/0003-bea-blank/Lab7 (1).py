def isBoardLegal(b):
    nums = []
    for row in b:
        nums = nums + row
    count = 0
    for i in range(16):
        for j in range(i + 1, 16):
            if nums[i] > nums[j]:
                count = count + 1
    B = nums.index(0) // 4 + 1
    if (count + B) % 2 == 0:
        return True
    return False
