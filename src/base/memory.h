/* Hints to the allocator. They do nothing without the GNU C library. */
#ifndef CRUCIBLE_BASE_MEMORY_H
#define CRUCIBLE_BASE_MEMORY_H

/* From now on keeps large blocks that are freed, for work that needs the like again and again. */
void memory_keep_freed(void);

/* Returns to the system what many small blocks have left free. */
void memory_give_back(void);

#endif
