/* Why a move did or did not count, and the moves that are suspected. */
#ifndef CRUCIBLE_VIEW_REASONS_H
#define CRUCIBLE_VIEW_REASONS_H

#include "notes/ledger.h"
#include "view/trend.h"

/* In the order of the enums, NULL-terminated. */
extern const char *const detection_names[];
extern const char *const ground_names[];

/* One sentence, without a capital or a full stop. The caller frees it. */
char *shift_reason(const Shift *shift);

/*
 * A Shift for each series that `names` select, as for measurements_read(), and that has a value
 * at `commit` and one before. What HEAD has after the commit gives the hindsight.
 */
GArray *reasons_load(Store *store, const Config *config, const char *commit,
		     const char *const *names, GError **error);

/* shift_reason() of a recorded move, if today's values show it at the same commit; else NULL. */
char *move_reason(Store *store, const Config *config, const Move *move);

/* Whether the shift may be a regression, and is not recorded as one. */
bool shift_is_suspected(const Shift *shift);

/* The Shifts of every trend in `measured` that are improvements or suspected. */
GArray *shifts_unrecorded(const Measured *measured, const Config *config, const Ledger *ledger);

/* The Shifts that are suspected among the latest values of HEAD. */
GArray *suspected_load(Store *store, const Config *config, const Ledger *ledger, GError **error);

#endif
