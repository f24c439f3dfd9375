/* How long a hunt takes on many workers. */
#ifndef CRUCIBLE_SIMULATE_WORKERS_H
#define CRUCIBLE_SIMULATE_WORKERS_H

void print_wall_times(int seed);

#endif
