/* Small symmetric positive definite matrices, stored whole, row by row. */
#ifndef CRUCIBLE_STATS_MATRIX_H
#define CRUCIBLE_STATS_MATRIX_H

/* Replaces the matrix by its inverse. Returns the logarithm of the determinant that it had. */
double matrix_invert(double *matrix, int size);

/* Replaces `vector` by the solution of `matrix x = vector`, and spoils the matrix. */
void matrix_solve(double *matrix, int size, double *vector);

/* `out = matrix vector`. They must not overlap. */
void matrix_apply(const double *matrix, int size, const double *vector, double *out);

double vector_dot(const double *a, const double *b, int size);

#endif
