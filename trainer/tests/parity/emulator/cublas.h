// cublasGemmStridedBatchedEx in plain loops, with the conditions that its manual sets.

enum Format : u32 { IN_F32, IN_BF16, IN_F16 };

// This and `Product` mirror `card.rs`.
struct Matrices {
    Span<char> span;
    long long stride;
    int leading;
    Format format;
    bool transposed;

    long long at(int matrix, int row, int column) const {
        return matrix * stride + (transposed ? 1LL * row * leading + column : 1LL * column * leading + row);
    }

    bool holds(int count, int rows, int columns) const {
        return leading >= (transposed ? columns : rows) && at(count - 1, rows - 1, columns - 1) < span.size;
    }

    // Unlike the kernels, cuBLAS does not clip what is too large for f16.
    float get(long long at) const {
        if (format == IN_F16) return ((F16*)span.data)[at];
        return format == IN_BF16 ? widen(((Bf16*)span.data)[at]) : ((F32*)span.data)[at];
    }

    void set(long long at, float value) const {
        if (format == IN_F16) ((F16*)span.data)[at] = value;
        else if (format == IN_BF16) store((Bf16*)span.data + at, value);
        else ((F32*)span.data)[at] = value;
    }
};

struct Product {
    Matrices a, b, c;
    int m, n, k, count;
    float alpha, beta;
};

EXPORT const char* multiply(const Product* product) {
    auto [a, b, c, m, n, k, count, alpha, beta] = *product;
    if (a.format != b.format || (c.format != a.format && c.format != IN_F32)) return "cuBLAS lacks these types";
    if (c.transposed || !a.holds(count, m, k) || !b.holds(count, k, n) || !c.holds(count, m, n)) {
        return "a matrix lies outside its array";
    }
    float *rows = new float[1LL * m * k], *column = new float[k];
    for (int matrix = 0; matrix < count; matrix++) {
        for (int i = 0; i < m * k; i++) rows[i] = a.get(a.at(matrix, i / k, i % k));
        for (int j = 0; j < n; j++) {
            for (int inner = 0; inner < k; inner++) column[inner] = b.get(b.at(matrix, inner, j));
            for (int i = 0; i < m; i++) {
                float sum = 0;
                for (int inner = 0; inner < k; inner++) sum += rows[i * k + inner] * column[inner];
                long long at = c.at(matrix, i, j);
                c.set(at, alpha * sum + (beta == 0 ? 0 : beta * c.get(at)));
            }
        }
    }
    delete[] rows;
    delete[] column;
    return nullptr;
}
