/* Runs hunts and shows how each ended. Those that blame the same commits are shown as one group. */
#ifndef CRUCIBLE_CLI_PRESENT_CAMPAIGN_H
#define CRUCIBLE_CLI_PRESENT_CAMPAIGN_H

#include "cli/cli.h"
#include "jobs/campaign.h"

/* Appends a document for each hunt to `hunts`, and prints it unless --json was given. */
bool present_campaign(Cli *cli, Runner *runner, const GArray *campaign, cJSON *hunts,
		      GError **error);

#endif
