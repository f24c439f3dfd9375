#include "stats/matrix.h"

#include <math.h>

/* Rounding can push the pivot of a nearly singular matrix to zero or below. */
#define SMALLEST_PIVOT 1e-150

/* A running product is moved into its logarithm before it can leave the range of a double. */
#define PRODUCT_RANGE 1e100

static double safe_pivot(double pivot)
{
	return fabs(pivot) > SMALLEST_PIVOT ? fabs(pivot) : SMALLEST_PIVOT;
}

static void subtract_row(double *restrict row, const double *restrict other, double factor,
			 int size)
{
	for (int column = 0; column < size; column++)
		row[column] -= factor * other[column];
}

double matrix_invert(double *matrix, int size)
{
	double logarithm = 0, product = 1;
	for (int k = 0; k < size; k++) {
		double *lead = &matrix[k * size], pivot = safe_pivot(lead[k]), share = 1 / pivot;
		product *= pivot;
		if (product > PRODUCT_RANGE || product < 1 / PRODUCT_RANGE) {
			logarithm += log(product);
			product = 1;
		}
		lead[k] = 1;
		for (int column = 0; column < size; column++)
			lead[column] *= share;
		for (int i = 0; i < size; i++) {
			if (i == k)
				continue;
			double *row = &matrix[i * size], factor = row[k];
			row[k] = 0;
			subtract_row(row, lead, factor, size);
		}
	}
	return logarithm + log(product);
}

void matrix_solve(double *matrix, int size, double *vector)
{
	for (int k = 0; k < size; k++) {
		double *lead = &matrix[k * size];
		lead[k] = safe_pivot(lead[k]);
		for (int i = k + 1; i < size; i++) {
			double factor = lead[i] / lead[k];
			if (factor == 0)
				continue;
			subtract_row(&matrix[i * size + i], &lead[i], factor, size - i);
			vector[i] -= factor * vector[k];
		}
	}
	for (int k = size - 1; k >= 0; k--) {
		const double *row = &matrix[k * size];
		vector[k] -= vector_dot(&row[k + 1], &vector[k + 1], size - k - 1);
		vector[k] /= row[k];
	}
}

void matrix_apply(const double *matrix, int size, const double *vector, double *out)
{
	for (int i = 0; i < size; i++)
		out[i] = vector_dot(&matrix[i * size], vector, size);
}

double vector_dot(const double *a, const double *b, int size)
{
	double sum = 0;
	for (int i = 0; i < size; i++)
		sum += a[i] * b[i];
	return sum;
}
