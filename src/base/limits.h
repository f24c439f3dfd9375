/*
 * Every limit on input, in one place. docs/limits.md has a row for each, in this order, which says
 * what happens past it. Those that go through G_STRINGIFY() must stay plain numbers.
 */
#ifndef CRUCIBLE_BASE_LIMITS_H
#define CRUCIBLE_BASE_LIMITS_H

#include <stddef.h>

#define MIB ((size_t)1024 * 1024)

/* Settings and arguments */
#define LIMIT_CONFIG_BYTES (1 * MIB)
#define LIMIT_CONFIG_LINE_BYTES 100000 /* a command is one argument of the shell */
#define LIMIT_CONFIG_GLOBS 1000
#define LIMIT_NAME_BYTES 1024
#define LIMIT_UNIT_BYTES 64
#define LIMIT_REASON_BYTES 4096
#define LIMIT_SAMPLES 100000
#define LIMIT_MAGNITUDE 1e100

/* Builds and runs */
#define LIMIT_OVERLAY_BYTES (1024 * MIB)
#define LIMIT_OUTPUT_BYTES (16 * MIB)
#define LIMIT_FILTER_BYTES 100000 /* Linux takes 128 KiB for one argument */
#define FINGERPRINT_TIMEOUT 120
#define LIMIT_LOG_BYTES (8 * MIB)
#define LIMIT_KEPT_JOBS 5000
#define LIMIT_WORK_DIRECTORIES 100
#define LIMIT_PARCEL_BYTES (1024 * MIB) /* one line; files are in base64 */
#define LIMIT_FREIGHT_COMMITS 50000
#define LONGEST_PATIENCE 86400

/* Notes and history */
#define LIMIT_NOTE_LINE_BYTES (4 * MIB)
#define LIMIT_OBJECT_BYTES (256 * MIB)
#define LIMIT_JSON_DEPTH 1000 /* cJSON's own */
#define LIMIT_HUNT_LISTED 1000
#define LIMIT_PATCHES 1000
#define MOST_PATCHES_RECORDED 32 /* each reading of the notes compares these */
#define MOST_DIFF_BYTES (64 * MIB)
#define DETECT_HISTORY 128 /* enough, but for a creep slower than that */
#define RECENT_COMMITS 4000
#define MOST_MACHINES 64
#define LIMIT_PLANNED_HISTORY 10000

/* Sharing */
#define LIMIT_MERGED_ENTRIES 5000000
#define MOST_PUSHES 200 /* each lost race is another's success, so this many can push at once */
#define EXCHANGE_SECONDS 300
#define LIMIT_TAKEOVER_REFLOG 500

/* Other tools' output */
#define LIMIT_REPORT_BYTES (512 * MIB)
#define LIMIT_REPORT_RESULTS 2000000
#define LIMIT_REPORT_TEXT_BYTES 16384 /* before report_series_name() shortens it */
#define LIMIT_REPORT_JSON_VALUES 10000000
#define LIMIT_REPORT_XML_DEPTH 1000
#define LIMIT_REPORT_COLUMNS 1000
#define MOST_TITLE_LINES 100
#define MOST_LABELS 100
#define MOST_SETTINGS 16
#define LONGEST_SETTING 256

/* Engines */
#define LIMIT_BOOK_BYTES (1024 * MIB)
#define LIMIT_BOOK_LINE_BYTES (1 * MIB)
#define LIMIT_BOOK_OPENINGS 10000000
#define COUNTER_MAX 9999
#define GAME_PLIES 1000
#define WIRE_LINE_BYTES 16384
#define WIRE_STDERR_BYTES 4096
#define LIMIT_CLOCK_SECONDS 86400
#define LIMIT_BOARDS 1024
#define LIMIT_GAMES 100000000
#define LARGEST_HYPOTHESIS 1000

/* Reviews */
#define LIMIT_COMMENT_BYTES 65000 /* GitHub takes 65,536 characters, with our marker */
#define GITHUB_MARKS 10           /* all that it shows of one step */
#define GERRIT_MARKS 100
#define MOST_MARKS 2000 /* GitHub shows 5,000 results of a SARIF file */
#define LIMIT_PINNED_COMMITS 50
#define LABEL_BYTES 64
#define LIMIT_TOKEN_BYTES 8192
#define LIMIT_FORGE_PAGES 200
#define LIMIT_FORGE_REPLY_BYTES (64 * MIB)
#define LIMIT_FORGE_WAIT 90

/* Webhooks and HTTP */
#define LIMIT_WEBHOOK_NAME_BYTES 64
#define LIMIT_OUTBOX_EVENTS 10000
#define LIMIT_EVENT_ITEMS 20
#define CHAT_BURST 5
#define CHAT_PAUSE_SECONDS 300
#define LIMIT_WEBHOOK_REPLY_BYTES 16384
#define LONGEST_REQUESTED 86400
#define MOST_HEADERS 200
#define LONGEST_TIMEOUT 3600

/* The dashboard */
#define LIMIT_REQUEST_BYTES 16384
#define OVERVIEW_VALUES 20000
#define OVERVIEW_COMMITS 100
#define SPARK_VALUES 100
#define PAST_HUNTS 200
#define UNSTARTED_HUNTS 5
#define FINISHED_JOBS 100
#define MATCHES_LISTED 200
#define GAMES_LISTED 500
#define LOG_LINES 2000
#define ALBUM_COLUMNS 20000
#define LIMIT_ALBUM_PAGES 500

#endif
